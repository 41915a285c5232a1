package branch

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skerry/core"
	"skerry/core/branch/hunks"
	"skerry/core/rules/risk"
	"skerry/core/store"
	"skerry/platform/files"
)

const (
	maxCommented = 4 << 20 // the size of a file whose lines can be commented on
	quotedLines  = 8
	maxQuote     = 600
	maxID        = 64
)

func (b *Branches) comments(ctx context.Context, q core.Comments) ([]core.Comment, error) {
	session, err := b.find(ctx, q.Session)
	if err != nil {
		return nil, err
	}
	return b.follow(ctx, session, core.CallerOf(ctx).Elsewhere())
}

// follow returns a session's comments, each at the place that its lines have now.
func (b *Branches) follow(ctx context.Context, session core.Session, hideSecrets bool) ([]core.Comment, error) {
	stored, err := b.Store.Comments(ctx, session.ID)
	comments := []core.Comment{}
	for _, c := range stored {
		if c.From > 0 {
			now, _ := readInside(session.Root, c.Path) // a file that is gone has no lines
			from, to, changed := hunks.Follow(hunks.Between(string(c.File), now), c.From-1, c.To)
			last := max(len(hunks.Lines(now)), 1)
			c.From = min(from+1, last)
			c.To = min(max(to, c.From), last)
			c.Outdated = changed
		}
		if c.Private && hideSecrets {
			c.Quote = ""
		}
		comments = append(comments, c.Comment)
	}
	slices.SortStableFunc(
		comments,
		func(a, b core.Comment) int { return cmp.Or(cmp.Compare(a.Path, b.Path), a.From-b.From) },
	)
	return comments, err
}

// readInside reads a file of a project, and follows no link out of it.
func readInside(root, name string) (string, error) {
	switch stamp := files.StampOf(files.Resolve(filepath.Join(root, name))); {
	case !stamp.IsRegular():
		return "", core.NewMessage("comment.noFile", "File", name)
	case stamp.Size > maxCommented:
		return "", core.NewMessage("comment.hugeFile", "File", name, "Limit", maxCommented>>20)
	}
	file, err := os.OpenInRoot(root, name)
	if err != nil {
		return "", core.NewMessage("comment.noFile", "File", name)
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, maxCommented))
	return string(content), err
}

func (b *Branches) saveComment(ctx context.Context, action core.SaveComment) error {
	session, err := b.find(ctx, action.Session)
	err = cmp.Or(err, core.CheckMessage(action.Text))
	if err != nil {
		return err
	}
	if len(action.Text) > core.MaxComment {
		return core.NewMessage("talk.tooLong", "Size", len(action.Text), "Limit", core.MaxComment)
	}
	b.commenting.Lock()
	defer b.commenting.Unlock()
	stored, err := b.Store.Comments(ctx, session.ID)
	if err != nil {
		return err
	}
	var comment store.Comment
	switch at := slices.IndexFunc(stored, func(c store.Comment) bool { return c.ID == action.ID }); {
	case at >= 0:
		comment = stored[at]
	case len(stored) >= core.MaxComments:
		return core.NewMessage("comment.tooMany", "Limit", core.MaxComments)
	case action.Path == "":
		return core.NewMessage("comment.gone")
	default:
		comment, err = b.anchor(ctx, session, action)
		if err != nil {
			return err
		}
	}
	comment.Text = action.Text
	defer b.revised(session)
	return b.Store.SaveComment(session.ID, comment)
}

// anchor makes a new comment, with the text that its lines are counted in.
func (b *Branches) anchor(
	ctx context.Context,
	session core.Session,
	action core.SaveComment,
) (c store.Comment, err error) {
	c.ID = cmp.Or(core.Clip(action.ID, maxID), core.NewID())
	c.At = time.Now()
	c.Path = action.Path
	if nearby := filepath.Join(session.Cwd, c.Path); action.File == "" && files.Exists(nearby) &&
		!files.Exists(filepath.Join(session.Root, c.Path)) {
		c.Path = nearby
	}
	if filepath.IsAbs(c.Path) {
		c.Path = files.NameIn(files.Resolve(session.Root), files.Resolve(c.Path))
	}
	if !filepath.IsLocal(c.Path) {
		return c, core.NewMessage("comment.noFile", "File", action.Path)
	}
	c.Path = filepath.ToSlash(filepath.Clean(c.Path))
	full := files.Resolve(filepath.Join(session.Root, c.Path))
	isIgnored := b.Worktrees.User(session.Root).Succeeds(ctx, "check-ignore", "--quiet", "--", full)
	c.Private = isIgnored || risk.IsSecret(full) || strings.HasPrefix(c.Path, ".git/")
	var shown core.Comparison
	if action.File != "" {
		diff := core.FileDiff{Scope: action.Scope, File: action.File, DiffOptions: core.DiffOptions{WithText: true}}
		shown, err = core.Ask(ctx, b.Hub, diff)
		if err != nil {
			return c, err
		}
	}
	text := shown.Text
	if text == "" {
		text, err = readInside(session.Root, c.Path)
	}
	if action.From == 0 || err != nil && action.File != "" { // a file that was deleted has no lines to point at
		return c, nil
	}
	lines := hunks.Lines(text)
	c.From = action.From
	c.To = max(action.To, action.From)
	if action.File != "" { // lines that were removed from the file's end
		c.From = min(c.From, len(lines))
		c.To = min(c.To, len(lines))
	}
	switch {
	case err != nil:
		return c, err
	case c.From < 1 || c.To > len(lines) || action.To != 0 && action.To < action.From:
		return c, core.NewMessage("comment.noLine", "File", c.Path, "Lines", len(lines))
	}
	c.File = []byte(text)
	quote := strings.Join(lines[c.From-1:min(c.To, c.From-1+quotedLines)], "")
	quote = strings.NewReplacer("\r", "", "\x00", "").Replace(strings.ToValidUTF8(quote, "?"))
	c.Quote = core.Clip(strings.TrimSuffix(quote, "\n"), maxQuote)
	return c, nil
}

func (b *Branches) deleteComment(ctx context.Context, action core.DeleteComment) error {
	session, err := b.find(ctx, action.Session)
	if err != nil {
		return err
	}
	stored, err := b.Store.Comments(ctx, session.ID)
	stored = slices.DeleteFunc(stored, func(c store.Comment) bool { return !strings.HasPrefix(c.ID, action.ID) })
	switch {
	case err != nil:
		return err
	case len(stored) == 0 || action.ID == "":
		return core.NewMessage("comment.gone")
	case len(stored) > 1:
		return core.AmbiguousID(action.ID)
	}
	defer b.revised(session)
	return b.Store.DeleteComments(session.ID, stored[0].ID)
}

func (b *Branches) sendComments(ctx context.Context, action core.SendComments) error {
	session, err := b.find(ctx, action.Session)
	if err != nil {
		return err
	}
	b.commenting.Lock()
	defer b.commenting.Unlock()
	comments, err := b.follow(ctx, session, true) // the message is in the timeline, which devices see
	if err != nil {
		return err
	}
	if len(comments) == 0 {
		return core.NewMessage("comment.none")
	}
	if err := b.tell(ctx, session, reviewMessage(comments)); err != nil {
		return err
	}
	ids := make([]string, len(comments))
	for i, c := range comments {
		ids[i] = c.ID
	}
	defer b.revised(session)
	return b.Store.DeleteComments(session.ID, ids...)
}

// reviewMessage words comments for a model. It is in English, as briefs are.
func reviewMessage(comments []core.Comment) string {
	var message strings.Builder
	message.WriteString("I have reviewed the changes. Please deal with each of these comments.")
	for _, c := range comments {
		message.WriteString("\n\n" + c.Place())
		if c.Outdated {
			message.WriteString(" (these lines have changed since I wrote this)")
		}
		for line := range strings.Lines(c.Quote) {
			fmt.Fprint(&message, "\n> ", strings.TrimSuffix(line, "\n"))
		}
		message.WriteString("\n\n" + c.Text)
	}
	return message.String()
}
