package link

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestFramesAreRefusedWithTheirReason(t *testing.T) {
	longName := `{"t":"host","v":1,"c":"` + strings.Repeat("x", 300) + `"}`
	longData := `{"t":"data","d":"` + strings.Repeat("x", 31_200) + `"}`
	for text, want := range map[string]error{
		`{"t":"data","n":3,"d":"aGk="}`:            nil,
		`{"t":"guest","v":1,"c":"x","later":true}`: nil,
		``:                              Malformed,
		`[]`:                            Malformed,
		`{"t":"guest","c":"x"}`:         Malformed,
		`{"t":"data","n":-1}`:           Malformed,
		`{"t":"data","d":"!"}`:          Malformed,
		`{"t":"other"}`:                 Malformed,
		longName:                        Malformed,
		`{"t":"other","v":2,"n":"new"}`: OtherVersion,
		longData:                        Oversized,
		strings.Repeat("[", 40_000):     Oversized,
	} {
		if _, err := Parse([]byte(text)); !errors.Is(err, want) {
			t.Errorf("%.60s gives %v, not %v", text, err, want)
		}
	}
	largest, _ := json.Marshal(Frame{
		Kind:    Data,
		Version: Version,
		Guest:   strings.Repeat("g", maxField),
		Number:  1 << 63,
		Data:    make([]byte, 1+maxChunk+16),
	})
	if _, err := Parse(largest); err != nil {
		t.Errorf("the largest frame has %d bytes: %v", len(largest), err)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		`{"t":"data","n":3,"d":"aGk="}`,
		`{"t":"host","v":1,"c":"x","token":"y"}`,
		`{"t":"close","g":"a","why":"slow"}`,
		`{"v":2}`,
		`null`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		frame, err := Parse(text)
		if err != nil {
			if _, known := errors.AsType[Reason](err); !known {
				t.Fatalf("%v is no reason", err)
			}
			return
		}
		written, _ := json.Marshal(frame)
		again, err := Parse(written)
		if rewritten, _ := json.Marshal(again); err != nil || !bytes.Equal(written, rewritten) {
			t.Fatalf("%s became %s: %v", written, rewritten, err)
		}
		pipe := newPipe(t.Context(), nil)
		pipe.take(frame)
		if frame.Number >= MaxInFlight && len(pipe.held) > 0 {
			t.Fatalf("frame %d is held", frame.Number)
		}
	})
}

func TestACodeIsTakenAsALinkOrAsItIsTyped(t *testing.T) {
	const code = Code("0123456789ABCDEFGHJK")
	for _, text := range []string{
		code.Link("https://relay.test/a"),
		"\ufeff " + code.Link("https://Relay.test/a") + "\r\n",
		"relay.test/a/ o123 4567-89ab cdef ghjk",
		"wss://relay.test/a 0l23456789ABCDEFGHJK",
	} {
		if address, got, err := ParseLink(text); address != "https://relay.test/a" || got != code || err != nil {
			t.Errorf("%q gives %q, %q, %v", text, address, got, err)
		}
	}
	for _, text := range []string{
		"",
		"relay.test",
		"relay.test 0123",
		"ftp://x/#pair=" + string(code),
		"https://me:pw@x " + string(code),
		"x 0123456789UBCDEFGHJK",
		"x 0123456789ABCDEFGHé",
	} {
		if _, _, err := ParseLink(text); err == nil {
			t.Errorf("%q was taken", text)
		}
	}
	if a, b := NewCode(), NewCode(); a == b || len(a)*5 < 80 {
		t.Errorf("codes are %s and %s", a, b)
	}
}

func keyNamed(name string) Key {
	secret := sha256.Sum256([]byte(name))
	key, _ := KeyOf(secret[:])
	return key
}

type end struct {
	channel *Channel
	err     error
}

// meet runs a handshake over pipes on which each frame takes as long as delay says.
func meet(
	t *testing.T,
	deviceCode, hostCode Code,
	trusted bool,
	delay func() time.Duration,
) (device, host end, hello Hello) {
	var toDevice, toHost *Pipe
	carry := func(to **Pipe) func(Frame) error {
		return func(f Frame) error {
			time.AfterFunc(delay(), func() { (*to).take(f) })
			return nil
		}
	}
	toDevice = newPipe(t.Context(), carry(&toHost))
	toHost = newPipe(t.Context(), carry(&toDevice))
	var both sync.WaitGroup
	both.Go(func() { host.channel, _, hello, host.err = Accept(toHost, keyNamed("host"), hostCode) })
	trusts := func([]byte) bool { return trusted }
	device.channel, _, device.err = initiate(toDevice, keyNamed("device"), deviceCode, Hello{Name: "Mine"}, trusts)
	both.Wait()
	return device, host, hello
}

func TestBytesArriveWholeHoweverFramesOvertakeEachOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var mu sync.Mutex
		random := rand.New(rand.NewPCG(8, 8))
		device, host, hello := meet(t, "code", "code", true, func() time.Duration {
			mu.Lock()
			defer mu.Unlock()
			return time.Duration(random.IntN(2000)) * time.Millisecond
		})
		if device.err != nil || host.err != nil || hello.Name != "Mine" {
			t.Fatal(device.err, host.err, hello)
		}
		sent := make([]byte, 3<<20)
		_, _ = rand.NewChaCha8([32]byte{}).Read(sent)
		go func() { _, _ = io.Copy(host.channel, host.channel) }()
		go func() { _, _ = device.channel.Write(sent) }()
		got := make([]byte, len(sent))
		if _, err := io.ReadFull(device.channel, got); err != nil || !bytes.Equal(got, sent) {
			t.Errorf("the echo differs: %v", err)
		}
	})
}

func TestAWrongCodeOrAStrangerLearnsNothingAndAReaderThatStopsIsDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		soon := func() time.Duration { return time.Millisecond }
		if device, host, _ := meet(t, "one", "other", true, soon); device.err == nil || !errors.Is(host.err, Altered) {
			t.Errorf("a wrong code gives %v and %v", device.err, host.err)
		}
		if device, host, hello := meet(t, "", "", false, soon); device.err == nil || host.err == nil || hello.Name != "" {
			t.Errorf("a stranger gives %v and %v, and has heard %v", device.err, host.err, hello)
		}
		_, host, _ := meet(t, "", "", true, soon)
		if n, err := host.channel.Write(make([]byte, 2<<20)); n != window*maxChunk || !errors.Is(err, Slow) {
			t.Errorf("%d bytes went to a device that never reads: %v", n, err)
		}
	})
}

func TestAFrameThatNeverComesEndsThePipe(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pipe := newPipe(t.Context(), nil)
		pipe.take(Frame{Kind: Data, Number: 1})
		if _, err := pipe.receive(); !errors.Is(err, Missing) {
			t.Error(err)
		}
	})
}
