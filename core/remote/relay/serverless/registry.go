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

// keptFor outlasts the two hours that the gateway keeps a connection. It does not always say that one has ended.
const keptFor = 3 * time.Hour

// registry has an item for each seat, with a host's guests in its own, and one for each channel that names its host.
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
	found, err := r.seats.GetItem(
		ctx,
		&dynamodb.GetItemInput{TableName: r.table, Key: key, ConsistentRead: aws.Bool(true)},
	)
	if err != nil {
		return nil, err
	}
	return found.Item, nil
}

// put gives the item that it has replaced.
func (r registry) put(ctx context.Context, key item, seat routing.Seat) (item, error) {
	key["channel"], key["host"], key["expires"] = text(
		seat.Channel,
	), text(
		seat.Host,
	), number(
		time.Now().Add(keptFor).Unix(),
	)
	old, err := r.seats.PutItem(
		ctx,
		&dynamodb.PutItemInput{TableName: r.table, Item: key, ReturnValues: types.ReturnValueAllOld},
	)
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
	host := textOf(found, "host")
	if err != nil {
		return err
	} else if host == "" {
		return link.Nobody
	}
	_, err = r.seats.UpdateItem(ctx, &dynamodb.UpdateItemInput{
		TableName:                 r.table,
		Key:                       seatKey(host),
		UpdateExpression:          aws.String("ADD guests :guest"),
		ExpressionAttributeValues: item{":guest": set(id), ":most": number(routing.MaxGuests)},
		ConditionExpression: aws.String(
			"attribute_exists(id) AND (attribute_not_exists(guests) OR size(guests) < :most)",
		),
		ReturnValuesOnConditionCheckFailure: types.ReturnValuesOnConditionCheckFailureAllOld,
	})
	if refused, is := errors.AsType[*types.ConditionalCheckFailedException](err); is {
		return map[bool]link.Reason{true: link.Nobody, false: link.Full}[len(refused.Item) == 0]
	} else if err == nil {
		_, err = r.put(ctx, seatKey(id), routing.Seat{Channel: channel, Host: host})
	}
	return err
}

func (r registry) Leave(ctx context.Context, id string) (seat routing.Seat, guests []string, err error) {
	old, err := r.seats.DeleteItem(
		ctx,
		&dynamodb.DeleteItemInput{TableName: r.table, Key: seatKey(id), ReturnValues: types.ReturnValueAllOld},
	)
	if err != nil {
		return seat, nil, err
	}
	if list, some := old.Attributes["guests"].(*types.AttributeValueMemberSS); some {
		guests = list.Value
	}
	seat = seatOf(old.Attributes)
	if seat.Host != "" {
		_, err = r.seats.UpdateItem(ctx, &dynamodb.UpdateItemInput{
			TableName:                 r.table,
			Key:                       seatKey(seat.Host),
			UpdateExpression:          aws.String("DELETE guests :guest"),
			ConditionExpression:       aws.String("attribute_exists(id)"),
			ExpressionAttributeValues: item{":guest": set(id)},
		})
	} else if seat.Channel != "" {
		_, err = r.seats.DeleteItem(ctx, &dynamodb.DeleteItemInput{
			TableName:                 r.table,
			Key:                       channelKey(seat.Channel),
			ConditionExpression:       aws.String("#host = :id"),
			ExpressionAttributeNames:  map[string]string{"#host": "host"},
			ExpressionAttributeValues: item{":id": text(id)},
		})
	}
	if conditionFailed(err) { // its host has left, or another has taken its place
		err = nil
	}
	return seat, guests, err
}
