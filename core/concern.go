package core

// Concern gives the id that an action or a query is about: a session's, a request's, a note's or a parcel's.
// These are the ones that go to the machine which has that id, and the ones that a paired device may use.
func Concern(call any) (id string, some bool) {
	switch c := call.(type) {
	case Allow:
		id = c.Request
	case Deny:
		id = c.Request
	case Always:
		id = c.Request
	case Answer:
		id = c.Request
	case Extend:
		id = c.Request
	case WholeRequest:
		id = c.Request
	case Dismiss:
		id = c.Item
	case EditMessage:
		id = c.Item
	case Withdraw:
		id = c.Item
	case ReturnFindings:
		id = c.Review
	default:
		return sessionOf(call)
	}
	return id, true
}

func sessionOf(call any) (id string, some bool) {
	switch c := call.(type) {
	case SendMessage:
		id = c.Session
	case RunCommand:
		id = c.Session
	case SendFiles:
		id = c.Session
	case Stop:
		id = c.Session
	case Rename:
		id = c.Session
	case Mute:
		id = c.Session
	case Resume:
		id = c.Session
	case End:
		id = c.Session
	case Restore:
		id = c.Session
	case CloseTurn:
		id = c.Session
	case HandOff:
		id = c.Session
	case Brief:
		id = c.Session
	case FindSession:
		id = c.Session
	case Abilities:
		id = c.Session
	case Timeline:
		id = c.Session
	case EntryBody:
		id = c.Session
	case Changed:
		id = c.Session
	case FileDiffs:
		id = c.Session
	case FileDiff:
		id = c.Session
	case Recordings:
		id = c.Session
	case RecordingPart:
		id = c.Session
	case ChatContext:
		return c.Topic.Session, c.Topic.Session != ""
	default:
		return "", false
	}
	return id, true
}
