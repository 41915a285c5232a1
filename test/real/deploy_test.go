//go:build agents

package real_test

import (
	"archive/zip"
	"bytes"
	"debug/elf"
	"fmt"
	"io"
	"io/fs"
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

// stacks stands in for CloudFormation, of whose resources moto makes too few. Its stack's address is a real relay's.
type fakeStacks struct {
	sync.Mutex
	t               *testing.T
	files           *s3.Client
	address         string
	status, event   string
	whole, looked   bool
	values          map[string]string
	failWith, fault string
	description     string
}

func (s *fakeStacks) objects() (keys []string) {
	if list, err := s.files.ListObjectsV2(
		s.t.Context(),
		&s3.ListObjectsV2Input{Bucket: aws.String("bucket")},
	); err == nil {
		for _, object := range list.Contents {
			keys = append(keys, *object.Key)
		}
	}
	return keys
}

func (s *fakeStacks) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.Lock()
	defer s.Unlock()
	action := r.FormValue("Action")
	result := ""
	refuse := func(code, text string) {
		http.Error(
			w,
			fmt.Sprintf("<ErrorResponse><Error><Code>%s</Code><Message>%s</Message></Error></ErrorResponse>", code, text),
			http.StatusBadRequest,
		)
	}
	end := func(status, reason string) {
		s.status = status
		s.looked = false
		s.event = fmt.Sprintf(
			"<LogicalResourceId>Relay</LogicalResourceId><ResourceStatus>%s</ResourceStatus><ResourceStatusReason>%s</ResourceStatusReason><ClientRequestToken>%s</ClientRequestToken>",
			map[bool]string{true: status, false: "CREATE_FAILED"}[reason == ""],
			reason,
			r.FormValue("ClientRequestToken"),
		)
	}
	switch {
	case s.fault != "":
		refuse(s.fault, "The security token included in the request is expired")
		return
	case action == "CreateStack":
		_, _ = s.files.CreateBucket(
			r.Context(),
			&s3.CreateBucketInput{Bucket: aws.String("bucket")},
			func(o *s3.Options) { o.Region = "us-east-1" },
		)
		s.whole = false
		if strings.Count(r.FormValue("TemplateBody"), "Type: AWS") != 1 {
			s.t.Errorf("it starts with %s", r.FormValue("TemplateBody"))
		}
		s.description, _, _ = strings.Cut(strings.TrimPrefix(r.FormValue("TemplateBody"), "Description: "), "\n")
		end("CREATE_COMPLETE", "")
	case s.status == "":
		refuse("ValidationError", "Stack with id skerry-relay does not exist")
		return
	case action == "UpdateStack":
		values := map[string]string{}
		for n := 1; r.Form.Has(fmt.Sprint("Parameters.member.", n, ".ParameterKey")); n++ {
			member := func(field string) string { return r.FormValue(fmt.Sprint("Parameters.member.", n, ".", field)) }
			values[member("ParameterKey")] = member(
				"ParameterValue",
			) + map[string]string{"true": s.values[member("ParameterKey")]}[member("UsePreviousValue")]
		}
		switch {
		case s.failWith != "" && values["Concurrency"] != "0":
			end("UPDATE_ROLLBACK_COMPLETE", s.failWith)
		case fmt.Sprint(values) == fmt.Sprint(s.values):
			refuse("ValidationError", "No updates are to be performed.")
			return
		default:
			s.values = values
			s.whole = true
			end("UPDATE_COMPLETE", "")
		}
	case action == "DeleteStack" && len(s.objects()) > 0:
		end("DELETE_FAILED", "The bucket is not empty")
	case action == "DeleteStack":
		s.status = ""
		s.values = nil
	case action == "DescribeStackEvents":
		result = "<StackEvents><member>" + s.event + "</member></StackEvents>"
	default:
		outputs := "<member><OutputKey>Bucket</OutputKey><OutputValue>bucket</OutputValue></member>"
		if s.whole {
			outputs += "<member><OutputKey>Address</OutputKey><OutputValue>" + s.address + "</OutputValue></member>"
		}
		result = fmt.Sprintf(
			"<Stacks><member><StackId>id</StackId><Description>%s</Description><StackStatus>%s</StackStatus><Outputs>%s</Outputs></member></Stacks>",
			s.description,
			map[bool]string{true: s.status, false: "UPDATE_IN_PROGRESS"}[s.looked],
			outputs,
		)
		s.looked = true
	}
	fmt.Fprintf(w, "<%sResponse><%[1]sResult>%s</%[1]sResult></%[1]sResponse>", action, result)
}

func (s *fakeStacks) set(change func()) {
	s.Lock()
	defer s.Unlock()
	change()
}

func TestTheTemplatePassesCfnLint(t *testing.T) {
	box := agenttest.NewBox(t)
	template := box.Succeed("skerry", "deploy", "aws", "--print")
	// Not by its launcher, which some builds get wrong.
	lint := func(text string) agenttest.Result {
		box.Write("template.yaml", text)
		return box.Run(findTool(t, "cloud", "python3"), "-c", "from cfnlint.runner import main; main()", "template.yaml")
	}
	if good, bad := lint(
		template,
	), lint(
		strings.Replace(template, "RetentionInDays: 14", "RetentionInDays: 15", 1),
	); good.Status != 0 ||
		!strings.Contains(bad.Out, "15") {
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
	fails := func(cause string, flags ...string) {
		t.Helper()
		if result := box.Run(
			"skerry",
			append([]string{"deploy", "aws"}, flags...)...); result.Status == 0 ||
			!strings.Contains(result.Err, cause) {
			t.Fatalf("want %q, got %+v", cause, result)
		}
		s.set(func() {})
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
	s.set(func() { s.fault = "ExpiredToken" })
	fails("have expired")
	s.set(func() {
		s.fault = ""
		s.failWith = "You are not verified"
	})
	fails("Relay: You are not verified")
	fails("no Skerry relay in us-west-2", "--destroy", "--region", "us-west-2")

	s.set(func() {
		s.status = "UPDATE_COMPLETE"
		s.description = "My own containers"
	})
	for _, flags := range [][]string{{}, {"--destroy"}} {
		if result := box.Run(
			"skerry",
			append([]string{"deploy", "aws"}, flags...)...); !strings.Contains(result.Err, "Skerry did not make") ||
			s.status != "UPDATE_COMPLETE" {
			t.Fatalf("another's stack is %s after %+v", s.status, result)
		}
	}

	s.set(func() {
		s.status = ""
		s.failWith = "It decreases account's UnreservedConcurrentExecution below its minimum"
	})
	first := box.Command("skerry", "deploy", "aws")
	first.Env = append(first.Env, "SKERRY_RELAY_TOKEN="+agenttest.RelayToken)
	made := box.Start(first).Wait()
	s.set(func() {})
	if made.Status != 0 || !strings.Contains(made.Out, s.address+"/#pair=") ||
		!strings.Contains(made.Err, "Relay UPDATE_COMPLETE") ||
		s.values["TokenHash"] != routing.HashOf(agenttest.RelayToken) {
		t.Fatalf("it gives %+v, with %v", made, s.values)
	}
	if again := box.Succeed(
		"skerry",
		"deploy",
		"aws",
	); !strings.Contains(again, "/#pair=") || strings.Contains(again, "SKERRY_RELAY_TOKEN=") ||
		s.values["TokenHash"] != routing.HashOf(agenttest.RelayToken) {
		t.Errorf("again it gives %s, with %v", again, s.values)
	}
	if keys := strings.Join(
		s.objects(),
		" ",
	); !strings.Contains(keys, "app/built/client.wasm.gz") ||
		!strings.Contains(keys, "app/index.html") {
		t.Errorf("the bucket has %s", keys)
	}
	code, err := s.files.GetObject(
		t.Context(),
		&s3.GetObjectInput{Bucket: aws.String("bucket"), Key: aws.String(s.values["CodeKey"])},
	)
	agenttest.Must(t, err)
	packed, _ := io.ReadAll(code.Body)
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	agenttest.Must(t, err)
	program, _ := fs.ReadFile(archive, "bootstrap")
	if file, err := elf.NewFile(
		bytes.NewReader(program),
	); err != nil || file.Machine != elf.EM_AARCH64 ||
		archive.File[0].Mode()&0o111 == 0 {
		t.Errorf("the function is no program for arm64: %v", err)
	}

	box.Env = append(box.Env, "SKERRY_RELAY_TOKEN="+agenttest.RelayToken)
	_, token, _ := strings.Cut(box.Run("skerry", "deploy", "aws", "--new-token").Out, "SKERRY_RELAY_TOKEN=")
	token, _, _ = strings.Cut(token, "\n")
	if token == agenttest.RelayToken || s.values["TokenHash"] != routing.HashOf(token) {
		t.Errorf("the new token is %q, with %v", token, s.values)
	}

	box.Succeed("skerry", "deploy", "aws", "--destroy")
	fails("no Skerry relay", "--destroy")
	if box.Succeed("skerry", "config", "get", "relay") != "\n" {
		t.Error("the setting stays")
	}
}
