package launcher

// ChooseFolder picks a folder of this machine for the next task. Call it before [Bar.Open].
func (b *Bar) ChooseFolder(folder string) {
	if b.machine != "" {
		b.machine = ""
		b.projects.forget()
	}
	b.projects.filter.SetText(folder)
}
