package claudecode

import (
	"encoding/json"

	"skerry/agents/internal/program"
	sf "skerry/agents/internal/settingsfile"
)

// These are the settings of each plain type, as "claude doctor" reports them. A wrong type in any of them makes Claude
// Code ignore the whole file.
const (
	textSettings = `advisorModel agent apiKeyHelper autoMemoryDirectory awsAuthRefresh awsCredentialExport claudeMd
		gcpAuthRefresh language minimumVersion model otelHeadersHelper outputStyle plansDirectory pluginTrustMessage
		prUrlTemplate processWrapper proxyAuthHelper requiredMaximumVersion requiredMinimumVersion timeZone`

	flagSettings = `agentPushNotifEnabled allowAllClaudeAiMcps alwaysThinkingEnabled autoCompactEnabled
		autoDreamEnabled autoMemoryEnabled autoScrollEnabled awaySummaryEnabled bashEditDiffEnabled disableAllHooks
		emojiCompletionEnabled fastMode fileCheckpointingEnabled forceRemoteSettingsRefresh idleCompaction
		includeCoAuthoredBy includeGitInstructions inputNeededNotifEnabled prefersReducedMotion
		promptSuggestionEnabled respectGitignore respondToBashCommands showClearContextOnPlanAccept
		showMessageTimestamps showThinkingSummaries showTurnDuration spinnerTipsEnabled switchModelsOnFlag
		syntaxHighlightingDisabled terminalProgressBarEnabled terminalTitleFromRename todoFeatureEnabled verbose
		wheelScrollAccelerationEnabled workflowKeywordTriggerEnabled wslInheritsWindowsSettings`

	flagOrNullSettings = `allowManagedHooksOnly allowManagedMcpServersOnly allowManagedPermissionRulesOnly
		autoContinueAtUsageLimit autoUploadSessions channelsEnabled disableAgentView disableArtifact
		disableBundledSkills disableClaudeAiConnectors disableRemoteControl disableSkillShellExecution
		disableWorkflows enableAllProjectMcpServers enableArtifact enableWorkflows enforceAvailableModels
		fastModePerSessionOptIn remoteControlAtStartup skipDangerousModePermissionPrompt skipWebFetchPreflight
		skipWorkflowUsageWarning syncClaudeAiPlugins syncClaudeAiSkills`

	numberSettings = `desktopSessionCleanupPeriodDays feedbackSurveyRate skillListingBudgetFraction
		skillListingMaxDescChars`

	textListSettings = `allowedHttpHookUrls availableModels claudeMdExcludes companyAnnouncements
		httpHookAllowedEnvVars pluginSuggestionMarketplaces`

	objectSettings = `breakReminder enabledPlugins env fileSuggestion modelOverrides pluginConfigs quietHours remote
		skillOverrides spinnerVerbs voice worktree`
)

// settingShapes returns what this version of Claude Code demands of its settings.
func settingShapes(version string) sf.Keys {
	oneOf := sf.OneOf
	tested := Agent{}.Traits().Tested
	if !program.AtLeast(tested, version) {
		oneOf = func(...string) sf.Shape { return sf.Text } // a newer version may accept more values
	}
	mode := oneOf("acceptEdits", "auto", "bypassPermissions", "default", "dontAsk", "manual", "plan")
	permissions := sf.Keys{
		"additionalDirectories":        sf.ListOf(sf.Text),
		"disableBypassPermissionsMode": oneOf("disable"),
		"disableAutoMode":              oneOf("disable"),
		"defaultMode":                  mode,
	}.With(sf.List, "allow ask deny")

	// Claude Code skips a broken hook of most events. It refuses the file for a broken hook that might have guarded a
	// tool.
	hook := sf.Handler(sf.Keys{"type": sf.Text, "command": sf.Text, "timeout": sf.Number})
	guards := sf.ListOf(sf.Object(sf.Keys{"matcher": sf.Text, "hooks": sf.ListOf(hook)}, "hooks"))

	statusLine := sf.Keys{"type": oneOf("command"), "command": sf.Text, "padding": sf.Number}
	keys := sf.Keys{
		"permissions":        sf.Object(permissions),
		"hooks":              sf.Object(sf.Keys{"PreToolUse": guards, "PermissionRequest": guards}),
		"statusLine":         sf.Object(statusLine, "type", "command"),
		"sandbox":            sf.Object(sf.Keys{"enabled": sf.Flag}),
		"cleanupPeriodDays":  sf.Where(isPositiveWhole),
		"autoUpdatesChannel": oneOf("latest", "stable", "rc"),
		"defaultShell":       oneOf("bash", "powershell"),
		"disableAutoMode":    oneOf("disable"),
		"tui":                oneOf("default", "fullscreen"),
	}
	keys.With(sf.Text, textSettings)
	keys.With(sf.Flag, flagSettings)
	keys.With(sf.OrNull(sf.Flag), flagOrNullSettings)
	keys.With(sf.Number, numberSettings)
	keys.With(sf.ListOf(sf.Text), textListSettings)
	keys.With(sf.Object(nil), objectSettings)
	return keys
}

func isPositiveWhole(value any) bool {
	number, _ := value.(json.Number)
	n, err := number.Float64()
	return err == nil && n >= 1 && n == float64(int64(n))
}
