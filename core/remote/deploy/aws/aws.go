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
	// ownMark starts the template's description, and so tells Skerry's stack from another of the same name.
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

// Open finds the user's credentials, for [deploy.Cloud].
func Open(ctx context.Context, region string, progress func(string)) (deploy.Account, error) {
	loaded, err := config.LoadDefaultConfig(ctx, config.WithRegion(region))
	if err != nil {
		return nil, core.NewMessage("deploy.noCredentials", "Cause", err)
	}
	if loaded.Region == "" {
		return nil, core.NewMessage("deploy.noRegion")
	}
	ctx, cancel := context.WithTimeout(ctx, signInTime)
	defer cancel()
	if _, err := loaded.Credentials.Retrieve(ctx); err != nil {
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

// explain turns an error from AWS into a message for the user, and returns any other error as it is.
func explain(err error) error {
	refusal, refused := errors.AsType[smithy.APIError](err)
	if !refused {
		return err
	}
	switch refusal.ErrorCode() {
	case "ExpiredToken", "ExpiredTokenException", "InvalidClientTokenId", "SignatureDoesNotMatch",
		"UnrecognizedClientException":
		return core.NewMessage("deploy.noCredentials", "Cause", refusal.ErrorMessage())
	default:
		return core.NewMessage("deploy.refused", "Cause", refusal.ErrorCode()+": "+refusal.ErrorMessage())
	}
}

func (a *account) Deploy(ctx context.Context, plan deploy.Plan) (address string, tokenSet bool, err error) {
	stack, err := a.settled(ctx)
	if err != nil {
		return "", false, explain(err)
	}
	isNew := output(stack, "Address") == ""
	if isNew && stack != nil && output(stack, "Bucket") == "" { // a failed first deployment left this stack
		err = a.remove(ctx, stack)
		stack = nil
	}
	if err == nil {
		address, err = a.build(ctx, stack, plan, isNew)
	}
	if err != nil && isNew {
		a.progress(translations.T("deploy.undoing"))
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), undoingTime)
		defer cancel()
		if _, undoErr := a.Destroy(ctx); undoErr != nil && !errors.Is(undoErr, errNoStack) {
			return "", false, core.NewMessage("deploy.leftOver", "Cause", explain(err), "Other", undoErr)
		}
	}
	return address, isNew || plan.Rotate, explain(err)
}

// bucketOnly returns the template with only its bucket. A new stack starts from that, because the
// function's code must be in the bucket before the function is created.
func bucketOnly() *string {
	var whole struct {
		Description string         `yaml:"Description"`
		Resources   map[string]any `yaml:"Resources"`
		Outputs     map[string]any `yaml:"Outputs"`
	}
	_ = yaml.Unmarshal([]byte(deploy.Template), &whole) // the template is embedded, and tests load it
	for _, part := range []map[string]any{whole.Resources, whole.Outputs} {
		maps.DeleteFunc(part, func(name string, _ any) bool { return name != "Bucket" })
	}
	text, _ := yaml.Marshal(whole)
	return aws.String(string(text))
}

// build creates the stack if it is nil, brings it and its files up to date with the plan, and returns its address.
func (a *account) build(ctx context.Context, stack *types.Stack, plan deploy.Plan, isNew bool) (string, error) {
	var err error
	if stack == nil {
		stack, err = a.create(ctx)
		if err != nil {
			return "", err
		}
	}
	bucket := output(stack, "Bucket")
	codeKey := "code/" + core.Digest(string(plan.Function))[:32] + ".zip"
	if err := a.upload(ctx, bucket, codeKey, deploy.File{Type: "application/zip", Data: plan.Function}); err != nil {
		return "", err
	}
	values := map[string]string{"CodeKey": codeKey, "Policy": plan.Policy, "TokenHash": ""}
	if isNew {
		values["TokenHash"] = plan.TokenHash
	}
	stack, err = a.update(ctx, values)
	// A new account may have too little concurrency to reserve any. The account's own limit is then the cap.
	if errorContains(err, "UnreservedConcurrentExecution") {
		values["Concurrency"] = "0"
		stack, err = a.update(ctx, values)
	}
	if err == nil {
		err = a.replaceApp(ctx, bucket, codeKey, plan.Files)
	}
	// The token changes last, so that a failure leaves the old token working.
	if err == nil && plan.Rotate && !isNew {
		values["TokenHash"] = plan.TokenHash
		stack, err = a.update(ctx, values)
	}
	return output(stack, "Address"), err
}

// create makes a stack that has only its bucket.
func (a *account) create(ctx context.Context) (*types.Stack, error) {
	return a.change(ctx, stackName, func(token *string) error {
		_, err := a.stacks.CreateStack(ctx, &cloudformation.CreateStackInput{
			StackName:          aws.String(stackName),
			TemplateBody:       bucketOnly(),
			ClientRequestToken: token,
		})
		return err
	})
}

// replaceApp uploads the web app, and then deletes everything else in the bucket but the function's code.
func (a *account) replaceApp(ctx context.Context, bucket, codeKey string, files map[string]deploy.File) error {
	// The service worker goes last, because a browser that sees a new worker fetches all the other files.
	const worker = "worker.js"
	names := slices.Collect(maps.Keys(files))
	if at := slices.Index(names, worker); at >= 0 {
		names = slices.Delete(names, at, at+1)
		names = append(names, worker)
	}
	for _, name := range names {
		if err := a.upload(ctx, bucket, "app/"+name, files[name]); err != nil {
			return err
		}
	}
	return a.deleteFiles(ctx, bucket, func(key string) bool {
		return key == codeKey || slices.Contains(names, strings.TrimPrefix(key, "app/"))
	})
}

// update applies the whole template with these parameters. A parameter that is given as "" keeps its earlier value.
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
			StackName:          aws.String(stackName),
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
	_, err := a.files.PutObject(ctx, &s3.PutObjectInput{
		Bucket:       &bucket,
		Key:          &key,
		Body:         bytes.NewReader(file.Data),
		ContentType:  &file.Type,
		CacheControl: aws.String("no-cache"),
	})
	return err
}

// deleteFiles deletes each file in a bucket, unless keep reports true for its key.
func (a *account) deleteFiles(ctx context.Context, bucket string, keep func(key string) bool) error {
	pages := s3.NewListObjectsV2Paginator(a.files, &s3.ListObjectsV2Input{Bucket: &bucket})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return err
		}
		for _, object := range page.Contents {
			if keep(*object.Key) {
				continue
			}
			if _, err := a.files.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: &bucket, Key: object.Key}); err != nil {
				return err
			}
		}
	}
	return nil
}

var errNoStack = &core.Message{Key: "deploy.noStack"}

func (a *account) Destroy(ctx context.Context) (address string, err error) {
	stack, err := a.settled(ctx)
	if err != nil {
		return "", explain(err)
	}
	if stack == nil {
		return "", core.NewMessage("deploy.noStack", "Region", a.region)
	}
	err = a.remove(ctx, stack)
	return output(stack, "Address"), explain(err)
}

// remove empties a stack's bucket, and deletes the stack.
func (a *account) remove(ctx context.Context, stack *types.Stack) error {
	if bucket := output(stack, "Bucket"); bucket != "" {
		err := a.deleteFiles(ctx, bucket, func(string) bool { return false })
		if err != nil && !errorContains(err, "NoSuchBucket") {
			return err
		}
	}
	_, err := a.change(ctx, *stack.StackId, func(token *string) error {
		input := &cloudformation.DeleteStackInput{StackName: stack.StackId, ClientRequestToken: token}
		_, err := a.stacks.DeleteStack(ctx, input)
		return err
	})
	return err
}
