package launcher_test

import "testing"

func TestAFolderThatIsChosenFromOutsideGetsTheTask(t *testing.T) {
	s := begin(t)
	s.Shows("~/code/api")
	folder := s.Path("code/api/nested") // which the list does not have
	s.bar.ChooseFolder(folder)
	s.bar.Open()
	if session := s.start(); session.Cwd != folder {
		t.Errorf("it started in %s", session.Cwd)
	}
}
