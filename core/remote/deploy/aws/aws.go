// Package aws hosts the relay in the user's own account, as one CloudFormation stack.
package aws

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go"
	"go.yaml.in/yaml/v3"

	"skerry/core"
	"skerry/core/remote/deploy"
	"skerry/translations"
)

const (
	stackName = "skerry-relay"
	// ownMark starts the template's description.
	ownMark     = "Skerry's relay and web app."
	signInTime  = 30 * time.Second
	undoingTime = 30 * time.Minute
)

type account struct {
	stacks   *cloudformation.Client
	files    *s3.Client
	region   string
	progress func(string)
}

// Open finds the user's credentials, as a [deploy.Cloud] does.
func Open(ctx context.Context, region string, progress func(string)) (deploy.Account, error) {
	loaded, err := config.LoadDefaultConfig(ctx, config.WithRegion(region))
	if err == nil && loaded.Region == "" {
		return nil, core.NewMessage("deploy.noRegion")
	} else if err == nil {
		ctx, cancel := context.WithTimeout(ctx, signInTime)
		defer cancel()
		_, err = loaded.Credentials.Retrieve(ctx)
	}
	if err != nil {
		return nil, core.NewMessage("deploy.noCredentials", "Cause", err)
	}
	return &account{
		stacks:   cloudformation.NewFromConfig(loaded),
		files:    s3.NewFromConfig(loaded),
		region:   loaded.Region,
		progress: progress,
	}, nil
}

func errorContains(err error, text string) bool {
	return err != nil && strings.Contains(err.Error(), text)
}

func explain(err error) error {
	refusal, refused := errors.AsType[smithy.APIError](err)
	switch {
	case !refused:
		return err
	case slices.Contains([]string{"ExpiredToken", "ExpiredTokenException", "InvalidClientTokenId", "SignatureDoesNotMatch", "UnrecognizedClientException"}, refusal.ErrorCode()):
		return core.NewMessage("deploy.noCredentials", "Cause", refusal.ErrorMessage())
	}
	return core.NewMessage("deploy.refused", "Cause", refusal.ErrorCode()+": "+refusal.ErrorMessage())
}

func (a *account) Deploy(ctx context.Context, plan deploy.Plan) (address string, tokenSet bool, err error) {
	stack, err := a.settled(ctx)
	if err != nil {
		return "", false, explain(err)
	}
	isNew := output(stack, "Address") == ""
	if isNew && stack != nil && output(stack, "Bucket") == "" { // what a first try has left
		stack, err = nil, a.remove(ctx, stack)
	}
	if err == nil {
		address, err = a.build(ctx, stack, plan, isNew)
	}
	if err != nil && isNew {
		a.progress(translations.T("deploy.undoing"))
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), undoingTime)
		defer cancel()
		if _, left := a.Destroy(ctx); left != nil && !errors.Is(left, errNoStack) {
			return "", false, core.NewMessage("deploy.leftOver", "Cause", explain(err), "Other", left)
		}
	}
	return address, isNew || plan.Rotate, explain(err)
}

// bucketOnly is the stack's first form, since the function's code has to be in the bucket before the function is made.
func bucketOnly() *string {
	var whole struct {
		Description string         `yaml:"Description"`
		Resources   map[string]any `yaml:"Resources"`
		Outputs     map[string]any `yaml:"Outputs"`
	}
	_ = yaml.Unmarshal([]byte(deploy.Template), &whole) // it is embedded, and tests load it
	for _, part := range []map[string]any{whole.Resources, whole.Outputs} {
		maps.DeleteFunc(part, func(name string, _ any) bool { return name != "Bucket" })
	}
	text, _ := yaml.Marshal(whole)
	return aws.String(string(text))
}

func (a *account) build(
	ctx context.Context,
	stack *types.Stack,
	plan deploy.Plan,
	isNew bool,
) (address string, err error) {
	if stack == nil {
		stack, err = a.change(ctx, stackName, func(token *string) error {
			_, err := a.stacks.CreateStack(
				ctx,
				&cloudformation.CreateStackInput{
					StackName:          aws.String(stackName),
					TemplateBody:       bucketOnly(),
					ClientRequestToken: token,
				},
			)
			return err
		})
	}
	bucket := output(stack, "Bucket")
	code := "code/" + core.Digest(string(plan.Function))[:32] + ".zip"
	if err == nil {
		err = a.upload(ctx, bucket, code, deploy.File{Type: "application/zip", Data: plan.Function})
	}
	if err != nil {
		return "", err
	}
	values := map[string]string{
		"CodeKey":   code,
		"Policy":    plan.Policy,
		"TokenHash": map[bool]string{true: plan.TokenHash}[isNew],
	}
	// A new account may have too little to set any aside, and its own limit is then the cap.
	stack, err = a.update(ctx, values)
	if errorContains(err, "UnreservedConcurrentExecution") {
		values["Concurrency"] = "0"
		stack, err = a.update(ctx, values)
	}
	// The worker goes last, since a browser that sees a new one fetches all the rest.
	names := slices.SortedFunc(maps.Keys(plan.Files), func(a, b string) int {
		return map[bool]int{true: 1}[a == "worker.js"] - map[bool]int{true: 1}[b == "worker.js"]
	})
	for i := 0; err == nil && i < len(names); i++ {
		err = a.upload(ctx, bucket, "app/"+names[i], plan.Files[names[i]])
	}
	if err == nil {
		err = a.deleteFiles(
			ctx,
			bucket,
			func(key string) bool { return key == code || slices.Contains(names, strings.TrimPrefix(key, "app/")) },
		)
	}
	if err == nil && plan.Rotate && !isNew { // last, so that a failure leaves the old token working
		values["TokenHash"] = plan.TokenHash
		stack, err = a.update(ctx, values)
	}
	return output(stack, "Address"), err
}

// update keeps the earlier value of a parameter that is given as "".
func (a *account) update(ctx context.Context, values map[string]string) (*types.Stack, error) {
	var parameters []types.Parameter
	for name, value := range values {
		parameter := types.Parameter{ParameterKey: &name, ParameterValue: &value}
		if value == "" {
			parameter = types.Parameter{ParameterKey: &name, UsePreviousValue: aws.Bool(true)}
		}
		parameters = append(parameters, parameter)
	}
	stack, err := a.change(ctx, stackName, func(token *string) error {
		_, err := a.stacks.UpdateStack(ctx, &cloudformation.UpdateStackInput{
			StackName: aws.String(
				stackName,
			),
			TemplateBody:       aws.String(deploy.Template),
			Parameters:         parameters,
			Capabilities:       []types.Capability{types.CapabilityCapabilityIam},
			ClientRequestToken: token,
		})
		return err
	})
	if errorContains(err, "No updates are to be performed") {
		return a.settled(ctx)
	}
	return stack, err
}

func (a *account) upload(ctx context.Context, bucket, key string, file deploy.File) error {
	_, err := a.files.PutObject(
		ctx,
		&s3.PutObjectInput{
			Bucket:       &bucket,
			Key:          &key,
			Body:         bytes.NewReader(file.Data),
			ContentType:  &file.Type,
			CacheControl: aws.String("no-cache"),
		},
	)
	return err
}

func (a *account) deleteFiles(ctx context.Context, bucket string, stays func(key string) bool) error {
	for pages := s3.NewListObjectsV2Paginator(a.files, &s3.ListObjectsV2Input{Bucket: &bucket}); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		for i := 0; err == nil && i < len(page.Contents); i++ {
			if key := page.Contents[i].Key; !stays(*key) {
				_, err = a.files.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: &bucket, Key: key})
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

var errNoStack = &core.Message{Key: "deploy.noStack"}

func (a *account) Destroy(ctx context.Context) (address string, err error) {
	stack, err := a.settled(ctx)
	if err == nil && stack == nil {
		err = core.NewMessage("deploy.noStack", "Region", a.region)
	} else if err == nil {
		err = a.remove(ctx, stack)
	}
	return output(stack, "Address"), explain(err)
}

func (a *account) remove(ctx context.Context, stack *types.Stack) error {
	if bucket := output(stack, "Bucket"); bucket != "" {
		if err := a.deleteFiles(ctx, bucket, func(string) bool { return false }); err != nil && !errorContains(err, "NoSuchBucket") {
			return err
		}
	}
	_, err := a.change(ctx, *stack.StackId, func(token *string) error {
		_, err := a.stacks.DeleteStack(
			ctx,
			&cloudformation.DeleteStackInput{StackName: stack.StackId, ClientRequestToken: token},
		)
		return err
	})
	return err
}
