// Package cocoa calls macOS's frameworks without cgo, so that its code can be compiled and checked on any system.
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

// Load loads the frameworks, which makes their classes and functions known.
var Load = sync.OnceValue(func() error {
	for _, name := range []string{"AppKit", "CoreGraphics", "Carbon"} {
		path := "/System/Library/Frameworks/" + name + ".framework/" + name
		if _, err := purego.Dlopen(path, purego.RTLD_LAZY|purego.RTLD_GLOBAL); err != nil {
			return err
		}
	}
	return nil
})

// Function returns a getter for a C function, which is looked up at its first use.
func Function[F any](name string) func() F {
	return sync.OnceValue(func() (function F) {
		_ = Load() // if this fails, the next line says what is missing
		purego.RegisterLibFunc(&function, purego.RTLD_DEFAULT, name)
		return function
	})
}

// An Object is an Objective-C object. Core Foundation's strings, arrays and dictionaries are such objects too.
type Object uintptr

// Class returns the class with this name.
func Class(name string) Object {
	_ = Load() // if this fails, the class is nil, which accepts any message
	return Object(objc.GetClass(name))
}

// App returns the application.
func App() Object { return Class("NSApplication").Send("sharedApplication") }

// Send sends a message that returns an object or nothing.
func (o Object) Send(selector string, args ...any) Object { return Get[Object](o, selector, args...) }

// Get sends a message that returns a T.
func Get[T any](o Object, selector string, args ...any) T {
	return objc.Send[T](objc.ID(o), objc.RegisterName(selector), args...)
}

// Knows reports whether the object responds to a message, which on an older system it may not.
func (o Object) Knows(selector string) bool {
	return Get[bool](o, "respondsToSelector:", objc.RegisterName(selector))
}

// String makes an NSString, which lasts as long as its [Pool].
func String(text string) Object { return Class("NSString").Send("stringWithUTF8String:", text) }

// Text returns the text of an NSString.
func (o Object) Text() string { return Get[string](o, "UTF8String") }

// Items returns the elements of an NSArray.
func (o Object) Items() []Object {
	items := make([]Object, Get[uint](o, "count"))
	for i := range items {
		items[i] = o.Send("objectAtIndex:", uint(i))
	}
	return items
}

// Value returns the value for a key in an NSDictionary.
func (o Object) Value(key string) Object { return o.Send("objectForKey:", String(key)) }

// Int returns the value of an NSNumber.
func (o Object) Int() int { return Get[int](o, "integerValue") }

// Bytes returns a copy of the bytes in an NSData.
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

// Rectangle rounds r to whole points.
func (r Rect) Rectangle() image.Rectangle {
	round := func(n float64) int { return int(math.Round(n)) }
	return image.Rect(round(r.X), round(r.Y), round(r.X+r.Width), round(r.Y+r.Height))
}

// Pool runs work in an autorelease pool, which then frees the objects that work was lent.
func Pool(work func()) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	pool := Class("NSAutoreleasePool").Send("new")
	defer pool.Send("drain")
	work()
}

var (
	isMain   = Function[func() int32]("pthread_main_np")
	dispatch = Function[func(queue, context, function uintptr)]("dispatch_sync_f")
	jobs     sync.Map // the work that waits for the main thread, by an id that C can carry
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
	queue, _ := purego.Dlsym(purego.RTLD_DEFAULT, "_dispatch_main_q") // every version of macOS has this symbol
	id := lastJob.Add(1)
	jobs.Store(id, work)
	dispatch()(queue, id, runJob())
}
