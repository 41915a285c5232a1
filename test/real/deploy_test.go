//go:build agents

package real_test

import (
	"archive/zip"
	"bytes"
	"debug/elf"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"skerry/core/remote/relay/routing"
	"skerry/test/agenttest"
)

// fakeStacks stands in for CloudFormation, because moto can make too few of the stack's resources.
// It has at most one stack, whose address is that of a real relay.
type fakeStacks struct {
	sync.Mutex
	t       *testing.T
	files   *s3.Client
	address string

	status      string // "" if there is no stack
	description string
	event       string // the latest event, as XML
	parameters  map[string]string
	hasRelay    bool // the stack has been updated, so it is more than its bucket
	described   bool // the status has been asked for since it changed; the first answer is "in progress"

	failUpdatesWith string // the reason with which updates fail, unless they reserve no concurrency
	refuseAllWith   string // the code of the error that every call gets
}

// An awsError is CloudFormation's refusal of a call.
type awsError struct{ code, message string }

func (s *fakeStacks) objects() (keys []string) {
	list, err := s.files.ListObjectsV2(s.t.Context(), &s3.ListObjectsV2Input{Bucket: aws.String("bucket")})
	if err != nil {
		return nil
	}
	for _, object := range list.Contents {
		keys = append(keys, *object.Key)
	}
	return keys
}

// element returns an XML element with this content.
func element(name string, content ...string) string {
	return "<" + name + ">" + strings.Join(content, "") + "</" + name + ">"
}

func (s *fakeStacks) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.Lock()
	defer s.Unlock()
	action := r.FormValue("Action")
	var result string
	var refusal *awsError
	switch {
	case s.refuseAllWith != "":
		refusal = &awsError{s.refuseAllWith, "The security token included in the request is expired"}
	case action == "CreateStack":
		s.create(r)
	case s.status == "":
		refusal = &awsError{"ValidationError", "Stack with id skerry-relay does not exist"}
	case action == "UpdateStack":
		refusal = s.update(r)
	case action == "DeleteStack" && len(s.objects()) > 0:
		s.finish(r, "DELETE_FAILED", "The bucket is not empty")
	case action == "DeleteStack":
		s.status = ""
		s.parameters = nil
	case action == "DescribeStackEvents":
		result = element("StackEvents", element("member", s.event))
	default:
		result = s.describe()
	}
	if refusal != nil {
		details := element("Error", element("Code", refusal.code), element("Message", refusal.message))
		http.Error(w, element("ErrorResponse", details), http.StatusBadRequest)
		return
	}
	fmt.Fprint(w, element(action+"Response", element(action+"Result", result)))
}

// finish ends an operation with the stack in this status. If failure is not empty, the event reports that failure.
func (s *fakeStacks) finish(r *http.Request, status, failure string) {
	s.status = status
	s.described = false
	resourceStatus := status
	if failure != "" {
		resourceStatus = "CREATE_FAILED"
	}
	s.event = element("LogicalResourceId", "Relay") +
		element("ResourceStatus", resourceStatus) +
		element("ResourceStatusReason", failure) +
		element("ClientRequestToken", r.FormValue("ClientRequestToken"))
}

func (s *fakeStacks) create(r *http.Request) {
	inFirstRegion := func(o *s3.Options) { o.Region = "us-east-1" }
	_, _ = s.files.CreateBucket(r.Context(), &s3.CreateBucketInput{Bucket: aws.String("bucket")}, inFirstRegion)
	s.hasRelay = false
	template := r.FormValue("TemplateBody")
	if strings.Count(template, "Type: AWS") != 1 {
		s.t.Errorf("the stack starts with %s", template)
	}
	s.description, _, _ = strings.Cut(strings.TrimPrefix(template, "Description: "), "\n")
	s.finish(r, "CREATE_COMPLETE", "")
}

func (s *fakeStacks) update(r *http.Request) *awsError {
	parameters := s.parametersOf(r)
	switch {
	case s.failUpdatesWith != "" && parameters["Concurrency"] != "0":
		s.finish(r, "UPDATE_ROLLBACK_COMPLETE", s.failUpdatesWith)
	case maps.Equal(parameters, s.parameters):
		return &awsError{"ValidationError", "No updates are to be performed."}
	default:
		s.parameters = parameters
		s.hasRelay = true
		s.finish(r, "UPDATE_COMPLETE", "")
	}
	return nil
}

// parametersOf returns the parameters that an update asks for.
func (s *fakeStacks) parametersOf(r *http.Request) map[string]string {
	parameters := map[string]string{}
	for n := 1; ; n++ {
		prefix := fmt.Sprint("Parameters.member.", n, ".")
		if !r.Form.Has(prefix + "ParameterKey") {
			return parameters
		}
		key := r.FormValue(prefix + "ParameterKey")
		parameters[key] = r.FormValue(prefix + "ParameterValue")
		if r.FormValue(prefix+"UsePreviousValue") == "true" {
			parameters[key] += s.parameters[key]
		}
	}
}

func (s *fakeStacks) describe() string {
	output := func(key, value string) string {
		return element("member", element("OutputKey", key), element("OutputValue", value))
	}
	outputs := output("Bucket", "bucket")
	if s.hasRelay {
		outputs += output("Address", s.address)
	}
	status := "UPDATE_IN_PROGRESS"
	if s.described {
		status = s.status
	}
	s.described = true
	stack := element("StackId", "id") +
		element("Description", s.description) +
		element("StackStatus", status) +
		element("Outputs", outputs)
	return element("Stacks", element("member", stack))
}

// set makes a change under the lock.
func (s *fakeStacks) set(change func()) {
	s.Lock()
	defer s.Unlock()
	change()
}

// synchronise takes the lock for a moment, so that the test may read what the server's goroutines have written.
func (s *fakeStacks) synchronise() { s.set(func() {}) }

// checkUploads checks that the bucket has the web app, and a function that is a program for arm64.
func (s *fakeStacks) checkUploads() {
	t := s.t
	t.Helper()
	keys := strings.Join(s.objects(), " ")
	if !strings.Contains(keys, "app/client.wasm.zst") || !strings.Contains(keys, "app/index.html") {
		t.Errorf("the bucket has %s", keys)
	}
	input := &s3.GetObjectInput{Bucket: aws.String("bucket"), Key: aws.String(s.parameters["CodeKey"])}
	code, err := s.files.GetObject(t.Context(), input)
	agenttest.Must(t, err)
	packed, _ := io.ReadAll(code.Body)
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	agenttest.Must(t, err)
	program, _ := fs.ReadFile(archive, "bootstrap")
	file, err := elf.NewFile(bytes.NewReader(program))
	if err != nil || file.Machine != elf.EM_AARCH64 || archive.File[0].Mode()&0o111 == 0 {
		t.Errorf("the function is no program for arm64: %v", err)
	}
}

func TestTheTemplatePassesCfnLint(t *testing.T) {
	box := agenttest.NewBox(t)
	template := box.Succeed("skerry", "deploy", "aws", "--print")
	// The linter is started through Python, because some builds of it have a broken launcher.
	lint := func(text string) agenttest.Result {
		box.Write("template.yaml", text)
		return box.Run(findTool(t, "cloud", "python3"), "-c", "from cfnlint.runner import main; main()", "template.yaml")
	}
	good := lint(template)
	bad := lint(strings.Replace(template, "RetentionInDays: 14", "RetentionInDays: 15", 1))
	if good.Status != 0 || !strings.Contains(bad.Out, "15") {
		t.Errorf("it gives %+v, and with a fault %+v", good, bad)
	}
}

func TestDeployingMakesUpdatesAndRemovesOneStackAndLeavesNothingHalfMade(t *testing.T) {
	box := agenttest.NewBox(t)
	_, address := box.RunRelay("127.0.0.1:0")
	s := &fakeStacks{
		t:       t,
		address: "http://" + address,
		files:   s3.NewFromConfig(startMoto(t), func(o *s3.Options) { o.UsePathStyle = true }),
	}
	formation := httptest.NewServer(s)
	defer formation.Close()
	box.Env = append(
		box.Env,
		"AWS_EC2_METADATA_DISABLED=true",
		"AWS_ENDPOINT_URL="+motoAddress,
		"AWS_ENDPOINT_URL_CLOUDFORMATION="+formation.URL,
	)
	deploy := func(flags ...string) agenttest.Result {
		t.Helper()
		return box.Run("skerry", append([]string{"deploy", "aws"}, flags...)...)
	}
	// fails checks that deploying fails for this cause, and leaves nothing behind.
	fails := func(cause string, flags ...string) {
		t.Helper()
		if result := deploy(flags...); result.Status == 0 || !strings.Contains(result.Err, cause) {
			t.Fatalf("want %q, got %+v", cause, result)
		}
		s.synchronise()
		if s.status != "" || len(s.objects()) > 0 {
			t.Errorf("after %q there is a stack %s with %q", cause, s.status, s.objects())
		}
	}
	fails("No AWS region")
	box.Env = append(box.Env, "AWS_REGION=eu-west-1")
	fails("credentials are missing")
	box.Write(".aws/credentials", "[default]\naws_access_key_id = made-up\naws_secret_access_key = made-up\n")
	fails("not running")
	box.StartSkerry("serve")
	s.set(func() { s.refuseAllWith = "ExpiredToken" })
	fails("have expired")
	s.set(func() {
		s.refuseAllWith = ""
		s.failUpdatesWith = "You are not verified"
	})
	fails("Relay: You are not verified")
	fails("no Skerry relay in us-west-2", "--destroy", "--region", "us-west-2")

	s.set(func() {
		s.status = "UPDATE_COMPLETE"
		s.description = "My own containers"
	})
	for _, flags := range [][]string{{}, {"--destroy"}} {
		result := deploy(flags...)
		if !strings.Contains(result.Err, "Skerry did not make") || s.status != "UPDATE_COMPLETE" {
			t.Fatalf("somebody else's stack is %s after %+v", s.status, result)
		}
	}

	s.set(func() {
		s.status = ""
		s.failUpdatesWith = "It decreases account's UnreservedConcurrentExecution below its minimum"
	})
	first := box.Command("skerry", "deploy", "aws")
	first.Env = append(first.Env, "SKERRY_RELAY_TOKEN="+agenttest.RelayToken)
	made := box.Start(first).Wait()
	s.synchronise()
	hasToken := func(token string) bool { return s.parameters["TokenHash"] == routing.HashOf(token) }
	printsLink := strings.Contains(made.Out, s.address+"/#pair=")
	printsProgress := strings.Contains(made.Err, "Relay UPDATE_COMPLETE")
	if made.Status != 0 || !printsLink || !printsProgress || !hasToken(agenttest.RelayToken) {
		t.Fatalf("it gives %+v, with %v", made, s.parameters)
	}
	again := box.Succeed("skerry", "deploy", "aws")
	printsToken := strings.Contains(again, "SKERRY_RELAY_TOKEN=")
	if !strings.Contains(again, "/#pair=") || printsToken || !hasToken(agenttest.RelayToken) {
		t.Errorf("again it gives %s, with %v", again, s.parameters)
	}
	s.checkUploads()

	box.Env = append(box.Env, "SKERRY_RELAY_TOKEN="+agenttest.RelayToken)
	_, token, _ := strings.Cut(deploy("--new-token").Out, "SKERRY_RELAY_TOKEN=")
	token, _, _ = strings.Cut(token, "\n")
	if token == agenttest.RelayToken || !hasToken(token) {
		t.Errorf("the new token is %q, with %v", token, s.parameters)
	}

	box.Succeed("skerry", "deploy", "aws", "--destroy")
	fails("no Skerry relay", "--destroy")
	if box.Succeed("skerry", "config", "get", "relay") != "\n" {
		t.Error("the setting stays")
	}
}
