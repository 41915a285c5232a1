package setup

import (
	"context"
	"os"
	"slices"

	"skerry/core"
	"skerry/core/adapter"
)

// A step applies or reverts one patch.
type step struct {
	adapter.Patch
	purpose string // tells receipts for one file apart
	revert  bool
}

func (s Setup) hookSteps(connector adapter.Connector, in adapter.Installation) (steps []step) {
	for _, patch := range connector.Patches(s.Host, in) {
		steps = append(steps, step{Patch: patch, purpose: "hooks"})
	}
	return steps
}

func (s Setup) questionSteps(connector adapter.Connector, in adapter.Installation) (steps []step) {
	if questioner, ok := connector.(adapter.MCPConnector); ok {
		for _, patch := range questioner.QuestionPatches(s.Host, in) {
			steps = append(steps, step{Patch: patch, purpose: "questions"})
		}
	}
	return steps
}

// reverted gives the steps that undo these, last first.
func reverted(steps []step) []step {
	steps = slices.Clone(steps)
	slices.Reverse(steps)
	for i := range steps {
		steps[i].revert = true
	}
	return steps
}

// stepsFor leaves out undoing what was never done, so that trouble in a file that Skerry has not touched stops nothing.
func (s Setup) stepsFor(edit core.Edit, connector adapter.Connector, in adapter.Installation) []step {
	hooks := s.hookSteps(connector, in)
	questions := s.questionSteps(connector, in)
	asked := slices.DeleteFunc(reverted(questions), func(st step) bool {
		changes, _ := s.plan([]step{st})
		return len(changes) == 0
	})
	switch edit {
	case core.Connecting:
		if len(asked) > 0 {
			return append(hooks, questions...) // they name the hook's path too
		}
		return hooks
	case core.QuestionsOn:
		return append(hooks, questions...)
	case core.QuestionsOff:
		return asked
	default:
		return append(asked, reverted(hooks)...)
	}
}

// A Result says what an edit did, or would do.
type Result struct {
	Changes []core.FileChange `json:"changes,omitempty"`
	Backups []string          `json:"backups,omitempty"`
}

// Preview gives the exact changes that an edit would make.
func (s Setup) Preview(ctx context.Context, agent string, edit core.Edit) ([]core.FileChange, error) {
	s = s.portable()
	connector, err := s.connector(agent)
	if err != nil {
		return nil, err
	}
	return s.plan(s.stepsFor(edit, connector, connector.Find(ctx, s.Host)))
}

// Edit changes an agent's settings. Before it adds anything, it installs the hook and proves that its command runs.
func (s Setup) Edit(ctx context.Context, agent string, edit core.Edit) (result Result, err error) {
	s = s.portable()
	connector, err := s.connector(agent)
	if err != nil {
		return result, err
	}
	steps := s.stepsFor(edit, connector, connector.Find(ctx, s.Host))
	// Planning first, so that a file which cannot be edited stops all of it.
	result.Changes, err = s.plan(steps)
	if err != nil {
		return Result{}, err
	}
	if edit == core.Connecting || edit == core.QuestionsOn {
		err = s.InstallHook()
		if err == nil {
			err = s.proveHook(ctx)
		}
	}
	for i := 0; err == nil && i < len(steps); i++ {
		var backup string
		backup, err = s.perform(agent, steps[i])
		if backup != "" {
			result.Backups = append(result.Backups, backup)
		}
	}
	if err == nil && edit == core.Disconnecting {
		_ = os.Remove(s.heardMark(agent)) // if it was ever heard
	}
	return result, err
}
