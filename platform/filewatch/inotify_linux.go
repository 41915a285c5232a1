package filewatch

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
)

const (
	entryEvents  = unix.IN_CREATE | unix.IN_DELETE | unix.IN_MOVE
	wantedEvents = entryEvents | unix.IN_MODIFY | unix.IN_ATTRIB | unix.IN_CLOSE_WRITE | unix.IN_MOVE_SELF
	// shareOfWatches limits Skerry to one in this many of the user's watches, which editors and build tools need too.
	shareOfWatches = 4
	zfsMagic       = 0x2fc12fc1
)

// localFileSystems are the file systems that can be watched. On others, such as a network's, files
// change without this kernel's knowledge.
var localFileSystems = []uint32{
	unix.EXT4_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC, zfsMagic,
	unix.BCACHEFS_SUPER_MAGIC, unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC,
}

// kernel is the one inotify instance for all watches, because a user may have only about a hundred
// instances. No goroutine waits on it, so changes to files wake nobody.
var kernel inotify

type inotify struct {
	sync.Mutex
	file      int
	limit     int                // the most folders to follow; zero until the instance is open
	followers map[int][]follower // by the kernel's number for a folder
	buffer    []byte
}

// A follower is a Watch that follows a folder, with that Watch's name for the folder.
type follower struct {
	watch  *Watch
	folder string
}

// hasRoom reports whether so many more folders can be followed. Its first call opens the instance.
func (n *inotify) hasRoom(folders int) bool {
	if n.limit == 0 {
		n.open()
	}
	return len(n.followers)+folders <= n.limit
}

// open opens the inotify instance. It leaves the limit at zero if that fails.
func (n *inotify) open() {
	setting, _ := os.ReadFile("/proc/sys/fs/inotify/max_user_watches")
	maxWatches, _ := strconv.Atoi(strings.TrimSpace(string(setting)))
	if maxWatches < shareOfWatches {
		return
	}
	file, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	if err != nil {
		return
	}
	n.file = file
	n.limit = maxWatches / shareOfWatches
	n.followers = map[int][]follower{}
	n.buffer = make([]byte, 16<<10)
}

// add starts following a folder for w, and reports whether the folder is now followed.
func (n *inotify) add(w *Watch, folder string) bool {
	if _, followed := w.followed[folder]; followed {
		return true
	}
	path := filepath.Join(w.root, folder)
	var system unix.Statfs_t
	if unix.Statfs(path, &system) != nil || !slices.Contains(localFileSystems, uint32(system.Type)) {
		return false
	}
	number, err := unix.InotifyAddWatch(n.file, path, wantedEvents|unix.IN_ONLYDIR|unix.IN_DONT_FOLLOW)
	if err != nil {
		return false
	}
	if w.followed == nil {
		w.followed = map[string]int{}
	}
	w.followed[folder] = number
	n.followers[number] = append(n.followers[number], follower{w, folder})
	return true
}

func (n *inotify) remove(w *Watch, folder string) {
	number := w.followed[folder]
	delete(w.followed, folder)
	// The list is copied, because deliver may be ranging over it.
	isLeaving := func(f follower) bool { return f == follower{w, folder} }
	left := slices.DeleteFunc(slices.Clone(n.followers[number]), isLeaving)
	n.followers[number] = left
	if len(left) == 0 {
		delete(n.followers, number)
		_, _ = unix.InotifyRmWatch(n.file, uint32(number)) // this fails for a folder that has gone
	}
}

// read hands all waiting events to their watches.
func (n *inotify) read() {
	for n.limit > 0 {
		size, err := unix.Read(n.file, n.buffer)
		if err != nil || size == 0 { // the read never waits, so it cannot be interrupted
			return
		}
		for rest := n.buffer[:size]; len(rest) > 0; {
			var event unix.InotifyEvent
			start, _ := binary.Decode(rest, binary.NativeEndian, &event) // the kernel gives only whole events
			end := start + int(event.Len)
			n.deliver(int(event.Wd), event.Mask, unix.ByteSliceToString(rest[start:end]))
			rest = rest[end:]
		}
	}
}

// deliver passes one event to the watches that follow its folder.
func (n *inotify) deliver(number int, mask uint32, entry string) {
	if mask&unix.IN_Q_OVERFLOW != 0 {
		for _, followers := range n.followers {
			for _, f := range followers {
				f.watch.drop(".")
			}
		}
		return
	}
	for _, f := range n.followers[number] {
		f.watch.touch(f.folder, entry)
		if mask&(unix.IN_IGNORED|unix.IN_MOVE_SELF) != 0 {
			f.watch.drop(f.folder)
		}
		if mask&entryEvents == 0 {
			continue
		}
		f.watch.touch(f.folder, "")
		// A folder's own watch is not told of its deletion while a program still has the folder open.
		name := filepath.Join(f.folder, entry)
		if _, followed := f.watch.followed[name]; followed {
			f.watch.drop(name)
		}
	}
}
