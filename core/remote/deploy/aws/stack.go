package aws

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"skerry/core"
)

const maxPollWait = 5 * time.Second

func output(stack *types.Stack, name string) string {
	for i := 0; stack != nil && i < len(stack.Outputs); i++ {
		if aws.ToString(stack.Outputs[i].OutputKey) == name {
			return aws.ToString(stack.Outputs[i].OutputValue)
		}
	}
	return ""
}

// settled gives the stack once nothing is being done to it, or nil if there is none.
func (a *account) settled(ctx context.Context) (*types.Stack, error) {
	stack, err := a.await(ctx, stackName, func() {})
	if stack != nil && !strings.HasPrefix(aws.ToString(stack.Description), ownMark) {
		return nil, core.NewMessage("deploy.foreign", "Name", stackName, "Region", a.region)
	}
	return stack, err
}

func (a *account) await(ctx context.Context, name string, looked func()) (*types.Stack, error) {
	for rest := 100 * time.Millisecond; ; rest = min(2*rest, maxPollWait) {
		found, err := a.stacks.DescribeStacks(ctx, &cloudformation.DescribeStacksInput{StackName: &name})
		if errorContains(err, "does not exist") || err == nil && len(found.Stacks) == 0 {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		looked()
		if !strings.HasSuffix(string(found.Stacks[0].StackStatus), "_IN_PROGRESS") {
			return &found.Stacks[0], nil
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(rest):
		}
	}
}

// change starts work on a stack, tells of its events, and fails with the first cause if it does not end well.
func (a *account) change(ctx context.Context, name string, start func(token *string) error) (*types.Stack, error) {
	token := "skerry-" + core.NewID()
	told := map[string]bool{}
	cause := ""
	if err := start(&token); err != nil {
		return nil, err
	}
	stack, err := a.await(ctx, name, func() {
		page, err := a.stacks.DescribeStackEvents(ctx, &cloudformation.DescribeStackEventsInput{StackName: &name})
		for i := 0; err == nil && i < len(page.StackEvents); i++ {
			e := page.StackEvents[len(page.StackEvents)-1-i]
			line := aws.ToString(e.LogicalResourceId) + " " + string(e.ResourceStatus)
			if aws.ToString(e.ClientRequestToken) != token || told[line] {
				continue
			}
			told[line] = true
			a.progress(line)
			if strings.HasSuffix(line, "_FAILED") {
				cause = cmp.Or(cause, aws.ToString(e.LogicalResourceId)+": "+aws.ToString(e.ResourceStatusReason))
			}
		}
	})
	well := []types.StackStatus{
		types.StackStatusCreateComplete,
		types.StackStatusUpdateComplete,
		types.StackStatusDeleteComplete,
	}
	if stack != nil && !slices.Contains(well, stack.StackStatus) {
		err = core.NewMessage(
			"deploy.failed",
			"Cause",
			cmp.Or(cause, aws.ToString(stack.StackStatusReason), string(stack.StackStatus)),
		)
	}
	return stack, err
}
