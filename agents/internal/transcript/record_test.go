package transcript

import (
	"reflect"
	"testing"

	"github.com/valyala/fastjson"

	"skerry/agents/internal/payload"
)

func TestARecordDecodesAsAHooksPayloadDoes(t *testing.T) {
	for _, line := range []string{
		`{"text":"a\n\"b\"\\ \u00e9 \ud83d\ude00 \u0000 登录","\u006b":[1,-2.5e3,true,false,null,{"a":[]}],"o":{}}`,
		"\ufeff" + `{"after":"a mark"}` + "\r\n",
		`{"first":1}{"second":2}`,
		`{"not":"UTF-8 ` + "\xff" + `"}`,
	} {
		want, err := payload.Parse([]byte(line))
		record, found := recordIn([]byte(line), &fastjson.Parser{})
		if err != nil || !found || !reflect.DeepEqual(record.Fields(), want) {
			t.Errorf("%q gives %v, not %v: %v", line, record.Fields(), want, err)
		}
	}
}

func TestAFieldThatIsMissingOrOfAnotherTypeReadsAsEmpty(t *testing.T) {
	record, _ := recordIn([]byte(`{"list":[],"null":null,"fraction":1.5}`), &fastjson.Parser{})
	for _, name := range []string{"list", "null", "missing"} {
		inner := record.Field(name)
		if record.Text(name)+record.ID(name)+inner.Text("x") != "" || record.Int(name) != 0 || record.Flag(name) ||
			len(record.Items(name)) != 0 || inner.Has("x") || inner.Fields() != nil {
			t.Errorf("%s reads as something", name)
		}
	}
	if record.Int("fraction") != 0 || record.ID("fraction") != "1.5" || record.Has("null") {
		t.Error("a fraction or null is misread")
	}
}
