package hotkey

import (
	"unicode/utf16"
	"unsafe"

	"github.com/ebitengine/purego"

	"skerry/platform/cocoa"
)

// Carbon's four-letter codes.
const (
	keyboardClass = 0x6b657962 // keyb
	directObject  = 0x2d2d2d2d // ----
	hotKeyIDType  = 0x686b6964 // hkid
	signature     = 0x534b5259 // SKRY
	hotKeyPressed = 5
)

// The signatures of Carbon's longer functions.
type (
	installHandlerFunc = func(target, handler uintptr, count uint, kinds *[2]uint32, data, ref uintptr) int32
	// The id is an EventHotKeyID, whose two 32-bit numbers are passed in one register.
	registerKeyFunc    = func(key, held uint32, id uint64, target uintptr, options uint32, ref *uintptr) int32
	eventParameterFunc = func(
		event uintptr, name, kind uint32, actualKind uintptr, size uint, actualSize uintptr, into *uint64,
	) int32
	translateKeyFunc = func(
		layout unsafe.Pointer, key, action uint16, held, keyboard, options uint32,
		dead *uint32, most uint, length *uint, into *uint16,
	) int32
)

var (
	appTarget      = cocoa.Function[func() uintptr]("GetApplicationEventTarget")
	installHandler = cocoa.Function[installHandlerFunc]("InstallEventHandler")
	registerKey    = cocoa.Function[registerKeyFunc]("RegisterEventHotKey")
	unregisterKey  = cocoa.Function[func(ref uintptr) int32]("UnregisterEventHotKey")
	eventParameter = cocoa.Function[eventParameterFunc]("GetEventParameter")
	latinLayout    = cocoa.Function[func() cocoa.Object]("TISCopyCurrentASCIICapableKeyboardLayoutInputSource")
	layoutProperty = cocoa.Function[func(source, key cocoa.Object) cocoa.Object]("TISGetInputSourceProperty")
	keyboardKind   = cocoa.Function[func() uint8]("LMGetKbdType")
	translateKey   = cocoa.Function[translateKeyFunc]("UCKeyTranslate")
)

// A carbonListener registers hot keys with Carbon, which needs no Accessibility permission. Only the
// main thread uses its fields.
type carbonListener struct {
	bound []Binding
	refs  []uintptr
}

// Listen returns a listener that finds keys by the Latin layout that is in use when the shortcuts are bound.
func Listen(pressed func(name string), _ func()) (Listener, error) {
	if err := cocoa.Load(); err != nil {
		return nil, err
	}
	l := &carbonListener{}
	handler := purego.NewCallback(func(_, event, _ uintptr) int32 {
		var id uint64
		status := eventParameter()(event, directObject, hotKeyIDType, 0, 8, 0, &id)
		isOurs := status == 0 && uint32(id) == signature
		if index := id >> 32; isOurs && index < uint64(len(l.bound)) {
			go pressed(l.bound[index].Name)
		}
		return 0
	})
	cocoa.OnMain(func() { installHandler()(appTarget()(), handler, 1, &[2]uint32{keyboardClass, hotKeyPressed}, 0, 0) })
	return l, nil
}

func (l *carbonListener) Bind(bindings []Binding) (conflicts []Conflict, err error) {
	cocoa.OnMain(func() {
		for _, ref := range l.refs {
			unregisterKey()(ref)
		}
		l.refs = nil
		l.bound, conflicts = distinct(bindings)
		layout := currentLayout()
		for index, b := range l.bound {
			if !l.register(index, b.Shortcut, layout) {
				conflicts = append(conflicts, Conflict{Name: b.Name, Taken: true})
			}
		}
	})
	return conflicts, nil
}

// register takes the shortcut of the binding at index, and reports whether that worked.
func (l *carbonListener) register(index int, s Shortcut, layout []string) bool {
	const exclusive = 1
	key, held, exists := s.MacCode(layout)
	if !exists {
		return false
	}
	var ref uintptr
	id := uint64(index)<<32 | signature
	if registerKey()(key, held, id, appTarget()(), exclusive, &ref) != 0 {
		return false
	}
	l.refs = append(l.refs, ref)
	return true
}

// currentLayout returns what each key of the keyboard's main block types.
func currentLayout() (layout []string) {
	const (
		forDisplay = 3
		noDeadKeys = 1
		mainBlock  = 51 // the number of keys
	)
	source := latinLayout()().Send("autorelease")
	data := layoutProperty()(source, cocoa.String("TISPropertyUnicodeKeyLayoutData")).Bytes()
	if len(data) == 0 {
		return nil
	}
	for key := range uint16(mainBlock) {
		var typed [4]uint16
		var dead uint32
		var length uint
		keyboard := uint32(keyboardKind()())
		translateKey()(unsafe.Pointer(&data[0]), key, forDisplay, 0, keyboard, noDeadKeys,
			&dead, uint(len(typed)), &length, &typed[0])
		layout = append(layout, string(utf16.Decode(typed[:length])))
	}
	return layout
}
