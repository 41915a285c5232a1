package serverless

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"skerry/core/remote/link"
	"skerry/core/remote/relay/routing"
)

// keptFor is when an item expires, because the gateway does not always say that a connection has
// ended. It is longer than the two hours that the gateway keeps a connection.
const keptFor = 3 * time.Hour

// registry is the [routing.Registry] in a DynamoDB table. Each seat has an item, and a host's item
// lists its guests. Each channel has an item that names its host.
type registry struct {
	table *string
	seats *dynamodb.Client
	gateway
}

type item = map[string]types.AttributeValue

func text(value string) types.AttributeValue { return &types.AttributeValueMemberS{Value: value} }

func number(value int64) types.AttributeValue {
	return &types.AttributeValueMemberN{Value: strconv.FormatInt(value, 10)}
}

func set(value string) types.AttributeValue {
	return &types.AttributeValueMemberSS{Value: []string{value}}
}

func textOf(i item, name string) string {
	if value, is := i[name].(*types.AttributeValueMemberS); is {
		return value.Value
	}
	return ""
}

func seatKey(id string) item { return item{"id": text("seat " + id)} }

func channelKey(channel string) item { return item{"id": text("channel " + channel)} }

func seatOf(i item) routing.Seat {
	return routing.Seat{Channel: textOf(i, "channel"), Host: textOf(i, "host")}
}

func conditionFailed(err error) bool {
	_, is := errors.AsType[*types.ConditionalCheckFailedException](err)
	return is
}

func (r registry) get(ctx context.Context, key item) (item, error) {
	input := &dynamodb.GetItemInput{TableName: r.table, Key: key, ConsistentRead: aws.Bool(true)}
	found, err := r.seats.GetItem(ctx, input)
	if err != nil {
		return nil, err
	}
	return found.Item, nil
}

// put stores a seat under a key, and returns the item that it replaced.
func (r registry) put(ctx context.Context, key item, seat routing.Seat) (item, error) {
	key["channel"] = text(seat.Channel)
	key["host"] = text(seat.Host)
	key["expires"] = number(time.Now().Add(keptFor).Unix())
	input := &dynamodb.PutItemInput{TableName: r.table, Item: key, ReturnValues: types.ReturnValueAllOld}
	old, err := r.seats.PutItem(ctx, input)
	if err != nil {
		return nil, err
	}
	return old.Attributes, nil
}

func (r registry) Seat(ctx context.Context, id string) (routing.Seat, error) {
	found, err := r.get(ctx, seatKey(id))
	return seatOf(found), err
}

func (r registry) Host(ctx context.Context, id, channel string) (earlier string, err error) {
	old, err := r.put(ctx, seatKey(id), routing.Seat{Channel: channel})
	if err == nil {
		old, err = r.put(ctx, channelKey(channel), routing.Seat{Channel: channel, Host: id})
	}
	earlier = textOf(old, "host")
	if earlier == id {
		earlier = ""
	}
	return earlier, err
}

func (r registry) Join(ctx context.Context, id, channel string) error {
	found, err := r.get(ctx, channelKey(channel))
	if err != nil {
		return err
	}
	host := textOf(found, "host")
	if host == "" {
		return link.Nobody
	}
	if err := r.addGuest(ctx, host, id); err != nil {
		return err
	}
	_, err = r.put(ctx, seatKey(id), routing.Seat{Channel: channel, Host: host})
	return err
}

// addGuest adds a guest to its host's item, or fails with [link.Nobody] or [link.Full].
func (r registry) addGuest(ctx context.Context, host, guest string) error {
	const hasRoom = "attribute_exists(id) AND (attribute_not_exists(guests) OR size(guests) < :most)"
	_, err := r.seats.UpdateItem(ctx, &dynamodb.UpdateItemInput{
		TableName:                           r.table,
		Key:                                 seatKey(host),
		UpdateExpression:                    aws.String("ADD guests :guest"),
		ExpressionAttributeValues:           item{":guest": set(guest), ":most": number(routing.MaxGuests)},
		ConditionExpression:                 aws.String(hasRoom),
		ReturnValuesOnConditionCheckFailure: types.ReturnValuesOnConditionCheckFailureAllOld,
	})
	failure, refused := errors.AsType[*types.ConditionalCheckFailedException](err)
	switch {
	case !refused:
		return err
	case len(failure.Item) == 0:
		return link.Nobody
	default:
		return link.Full
	}
}

func (r registry) Leave(ctx context.Context, id string) (seat routing.Seat, guests []string, err error) {
	input := &dynamodb.DeleteItemInput{TableName: r.table, Key: seatKey(id), ReturnValues: types.ReturnValueAllOld}
	old, err := r.seats.DeleteItem(ctx, input)
	if err != nil {
		return seat, nil, err
	}
	if list, ok := old.Attributes["guests"].(*types.AttributeValueMemberSS); ok {
		guests = list.Value
	}
	seat = seatOf(old.Attributes)
	if seat.Host != "" {
		err = r.removeGuest(ctx, seat.Host, id)
	} else if seat.Channel != "" {
		err = r.removeChannel(ctx, seat.Channel, id)
	}
	if conditionFailed(err) { // the guest's host has left, or another host has taken the channel
		err = nil
	}
	return seat, guests, err
}

func (r registry) removeGuest(ctx context.Context, host, guest string) error {
	_, err := r.seats.UpdateItem(ctx, &dynamodb.UpdateItemInput{
		TableName:                 r.table,
		Key:                       seatKey(host),
		UpdateExpression:          aws.String("DELETE guests :guest"),
		ConditionExpression:       aws.String("attribute_exists(id)"),
		ExpressionAttributeValues: item{":guest": set(guest)},
	})
	return err
}

// removeChannel deletes a channel's item, on condition that the item still names this host.
func (r registry) removeChannel(ctx context.Context, channel, host string) error {
	_, err := r.seats.DeleteItem(ctx, &dynamodb.DeleteItemInput{
		TableName:                 r.table,
		Key:                       channelKey(channel),
		ConditionExpression:       aws.String("#host = :id"),
		ExpressionAttributeNames:  map[string]string{"#host": "host"},
		ExpressionAttributeValues: item{":id": text(host)},
	})
	return err
}
