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

// output returns one of a stack's outputs, or "" if the output or the stack is missing.
func output(stack *types.Stack, name string) string {
	if stack == nil {
		return ""
	}
	for _, o := range stack.Outputs {
		if aws.ToString(o.OutputKey) == name {
			return aws.ToString(o.OutputValue)
		}
	}
	return ""
}

// settled returns the stack once no operation on it is in progress, or nil if there is no stack. It
// refuses a stack of that name which is not Skerry's.
func (a *account) settled(ctx context.Context) (*types.Stack, error) {
	stack, err := a.await(ctx, stackName, func() {})
	if stack != nil && !strings.HasPrefix(aws.ToString(stack.Description), ownMark) {
		return nil, core.NewMessage("deploy.foreign", "Name", stackName, "Region", a.region)
	}
	return stack, err
}

// await polls a stack until no operation on it is in progress, and calls polled after each poll. It
// returns nil if there is no stack.
func (a *account) await(ctx context.Context, name string, polled func()) (*types.Stack, error) {
	for wait := 100 * time.Millisecond; ; wait = min(2*wait, maxPollWait) {
		found, err := a.stacks.DescribeStacks(ctx, &cloudformation.DescribeStacksInput{StackName: &name})
		switch {
		case errorContains(err, "does not exist"):
			return nil, nil
		case err != nil:
			return nil, err
		case len(found.Stacks) == 0:
			return nil, nil
		}
		polled()
		stack := &found.Stacks[0]
		if !strings.HasSuffix(string(stack.StackStatus), "_IN_PROGRESS") {
			return stack, nil
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(wait):
		}
	}
}

var successes = []types.StackStatus{
	types.StackStatusCreateComplete,
	types.StackStatusUpdateComplete,
	types.StackStatusDeleteComplete,
}

// change starts an operation on a stack, and reports its events as progress until it ends. An
// operation that does not succeed fails with the cause of its first failed event.
func (a *account) change(ctx context.Context, name string, start func(token *string) error) (*types.Stack, error) {
	token := "skerry-" + core.NewID()
	if err := start(&token); err != nil {
		return nil, err
	}
	reported := map[string]bool{}
	cause := ""
	reportEvents := func() {
		page, err := a.stacks.DescribeStackEvents(ctx, &cloudformation.DescribeStackEventsInput{StackName: &name})
		if err != nil {
			return
		}
		for _, event := range slices.Backward(page.StackEvents) {
			resource := aws.ToString(event.LogicalResourceId)
			line := resource + " " + string(event.ResourceStatus)
			if aws.ToString(event.ClientRequestToken) != token || reported[line] {
				continue
			}
			reported[line] = true
			a.progress(line)
			if cause == "" && strings.HasSuffix(line, "_FAILED") {
				cause = resource + ": " + aws.ToString(event.ResourceStatusReason)
			}
		}
	}
	stack, err := a.await(ctx, name, reportEvents)
	if stack != nil && !slices.Contains(successes, stack.StackStatus) {
		cause = cmp.Or(cause, aws.ToString(stack.StackStatusReason), string(stack.StackStatus))
		return stack, core.NewMessage("deploy.failed", "Cause", cause)
	}
	return stack, err
}
