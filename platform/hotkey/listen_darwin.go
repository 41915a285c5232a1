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

var (
	appTarget      = cocoa.Function[func() uintptr]("GetApplicationEventTarget")
	installHandler = cocoa.Function[func(target, handler uintptr, count uint, kinds *[2]uint32, data, ref uintptr) int32](
		"InstallEventHandler",
	)
	// An EventHotKeyID is two 32-bit numbers, which travel in one register.
	registerKey = cocoa.Function[func(key, held uint32, id uint64, target uintptr, options uint32, ref *uintptr) int32](
		"RegisterEventHotKey",
	)
	unregisterKey  = cocoa.Function[func(ref uintptr) int32]("UnregisterEventHotKey")
	eventParameter = cocoa.Function[func(event uintptr, name, kind uint32, actualKind uintptr, size uint, actualSize uintptr, into *uint64) int32](
		"GetEventParameter",
	)
	latinLayout    = cocoa.Function[func() cocoa.Object]("TISCopyCurrentASCIICapableKeyboardLayoutInputSource")
	layoutProperty = cocoa.Function[func(source, key cocoa.Object) cocoa.Object]("TISGetInputSourceProperty")
	keyboardKind   = cocoa.Function[func() uint8]("LMGetKbdType")
	translateKey   = cocoa.Function[func(layout unsafe.Pointer, key, action uint16, held, keyboard, options uint32, dead *uint32, most uint, length *uint, into *uint16) int32](
		"UCKeyTranslate",
	)
)

// A carbonListener needs no Accessibility permission. Its fields belong to the main thread.
type carbonListener struct {
	bound []Binding
	refs  []uintptr
}

// Listen goes by the Latin layout that is in use when the shortcuts are bound.
func Listen(pressed func(name string), _ func()) (Listener, error) {
	if err := cocoa.Load(); err != nil {
		return nil, err
	}
	l := &carbonListener{}
	handler := purego.NewCallback(func(_, event, _ uintptr) int32 {
		var id uint64
		if eventParameter()(event, directObject, hotKeyIDType, 0, 8, 0, &id) == 0 && uint32(id) == signature &&
			id>>32 < uint64(len(l.bound)) {
			go pressed(l.bound[id>>32].Name)
		}
		return 0
	})
	cocoa.OnMain(func() { installHandler()(appTarget()(), handler, 1, &[2]uint32{keyboardClass, hotKeyPressed}, 0, 0) })
	return l, nil
}

func (l *carbonListener) Bind(bindings []Binding) (conflicts []Conflict, err error) {
	const exclusive = 1
	cocoa.OnMain(func() {
		for _, ref := range l.refs {
			unregisterKey()(ref)
		}
		l.refs = nil
		l.bound, conflicts = distinct(bindings)
		layout := currentLayout()
		for id, b := range l.bound {
			var ref uintptr
			if key, held, exists := b.MacCode(
				layout,
			); exists &&
				registerKey()(key, held, uint64(id)<<32|signature, appTarget()(), exclusive, &ref) == 0 {
				l.refs = append(l.refs, ref)
			} else {
				conflicts = append(conflicts, Conflict{Name: b.Name, Taken: true})
			}
		}
	})
	return conflicts, nil
}

// currentLayout gives what each key of the main block types.
func currentLayout() (layout []string) {
	const forDisplay, noDeadKeys, mainBlock = 3, 1, 51
	data := layoutProperty()(latinLayout()().Send("autorelease"), cocoa.String("TISPropertyUnicodeKeyLayoutData")).Bytes()
	for key := uint16(0); len(data) > 0 && key < mainBlock; key++ {
		var typed [4]uint16
		var dead uint32
		var length uint
		translateKey()(
			unsafe.Pointer(&data[0]),
			key,
			forDisplay,
			0,
			uint32(keyboardKind()()),
			noDeadKeys,
			&dead,
			uint(len(typed)),
			&length,
			&typed[0],
		)
		layout = append(layout, string(utf16.Decode(typed[:length])))
	}
	return layout
}
