// Package cocoa calls macOS's frameworks without cgo, so that any system can check every line.
package cocoa

import (
	"image"
	"math"
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/ebitengine/purego"
	"github.com/ebitengine/purego/objc"
)

// Load makes the frameworks' classes and functions known.
var Load = sync.OnceValue(func() error {
	for _, name := range []string{"AppKit", "CoreGraphics", "Carbon"} {
		if _, err := purego.Dlopen(
			"/System/Library/Frameworks/"+name+".framework/"+name,
			purego.RTLD_LAZY|purego.RTLD_GLOBAL,
		); err != nil {
			return err
		}
	}
	return nil
})

// Function gives a C function, which is looked up at its first use.
func Function[F any](name string) func() F {
	return sync.OnceValue(func() (function F) {
		_ = Load() // or the next line says what is missing
		purego.RegisterLibFunc(&function, purego.RTLD_DEFAULT, name)
		return function
	})
}

// An Object is one of Objective-C's. Core Foundation's strings, arrays and dictionaries are too.
type Object uintptr

// Class gives one by its name.
func Class(name string) Object {
	_ = Load() // or it is nil, which takes any message
	return Object(objc.GetClass(name))
}

// App gives the application.
func App() Object { return Class("NSApplication").Send("sharedApplication") }

// Send sends a message that gives an object or nothing.
func (o Object) Send(selector string, args ...any) Object { return Get[Object](o, selector, args...) }

// Get sends one that gives a T.
func Get[T any](o Object, selector string, args ...any) T {
	return objc.Send[T](objc.ID(o), objc.RegisterName(selector), args...)
}

// Knows reports whether it takes a message, which an older system's may not.
func (o Object) Knows(selector string) bool {
	return Get[bool](o, "respondsToSelector:", objc.RegisterName(selector))
}

// String makes one, which lasts as long as its [Pool].
func String(text string) Object { return Class("NSString").Send("stringWithUTF8String:", text) }

// Text reads a string.
func (o Object) Text() string { return Get[string](o, "UTF8String") }

// Items reads an array.
func (o Object) Items() []Object {
	items := make([]Object, Get[uint](o, "count"))
	for i := range items {
		items[i] = o.Send("objectAtIndex:", uint(i))
	}
	return items
}

// Value reads a dictionary.
func (o Object) Value(key string) Object { return o.Send("objectForKey:", String(key)) }

// Int reads a number.
func (o Object) Int() int { return Get[int](o, "integerValue") }

// Bytes reads data.
func (o Object) Bytes() []byte {
	data := make([]byte, Get[uint](o, "length"))
	if len(data) > 0 {
		o.Send("getBytes:length:", unsafe.Pointer(&data[0]), uint(len(data)))
	}
	return data
}

// A Point is a CGPoint.
type Point struct{ X, Y float64 }

// A Rect is a CGRect.
type Rect struct{ X, Y, Width, Height float64 }

// Rectangle rounds it.
func (r Rect) Rectangle() image.Rectangle {
	round := func(n float64) int { return int(math.Round(n)) }
	return image.Rect(round(r.X), round(r.Y), round(r.X+r.Width), round(r.Y+r.Height))
}

// Pool runs work, and then frees the objects that it was lent.
func Pool(work func()) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer Class("NSAutoreleasePool").Send("new").Send("drain")
	work()
}

var (
	isMain   = Function[func() int32]("pthread_main_np")
	dispatch = Function[func(queue, context, function uintptr)]("dispatch_sync_f")
	jobs     sync.Map
	lastJob  atomic.Uintptr
	runJob   = sync.OnceValue(func() uintptr {
		return purego.NewCallback(func(id uintptr) {
			work, _ := jobs.LoadAndDelete(id)
			Pool(work.(func()))
		})
	})
)

// OnMain is [Pool] on the main thread, which has to be running the app.
func OnMain(work func()) {
	if isMain()() != 0 {
		Pool(work)
		return
	}
	queue, _ := purego.Dlsym(purego.RTLD_DEFAULT, "_dispatch_main_q") // every version has it
	id := lastJob.Add(1)
	jobs.Store(id, work)
	dispatch()(queue, id, runJob())
}
