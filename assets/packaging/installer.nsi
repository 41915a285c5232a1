; Installs for one user, with no administrator. /S is silent, and /RESTART starts Skerry afterwards.
Target amd64-unicode
!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh

!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Skerry"
!define MUI_ICON bin/icons/skerry.ico
!define MUI_UNICON bin/icons/skerry.ico
!define MUI_FINISHPAGE_RUN "$INSTDIR\skerryw.exe"

Name Skerry
OutFile "${SETUP}"
InstallDir "$LOCALAPPDATA\Programs\Skerry"
InstallDirRegKey HKCU "${ENTRY}" InstallLocation
RequestExecutionLevel user
ManifestDPIAware true
CRCCheck force

!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE German
!insertmacro MUI_LANGUAGE Spanish
!insertmacro MUI_LANGUAGE French
!insertmacro MUI_LANGUAGE PortugueseBR
!insertmacro MUI_LANGUAGE Russian
!insertmacro MUI_LANGUAGE Japanese
!insertmacro MUI_LANGUAGE SimpChinese

; Replaces a file in one step. One that an agent still runs can only be renamed, and comes back if the next step fails.
!macro Swap NAME
  System::Call 'kernel32::MoveFileEx(t "$INSTDIR\new\${NAME}", t "$INSTDIR\${NAME}", i 1) i .r0'
  ${If} $0 = 0
    CreateDirectory "$INSTDIR\old"
    GetTempFileName $1 "$INSTDIR\old"
    Delete $1
    Rename "$INSTDIR\${NAME}" $1
    ClearErrors
    Rename "$INSTDIR\new\${NAME}" "$INSTDIR\${NAME}"
    ${If} ${Errors}
      Rename $1 "$INSTDIR\${NAME}"
      Abort
    ${EndIf}
  ${EndIf}
!macroend

; A program that still serves an agent cannot be deleted, but it can be moved.
!macro Remove NAME
  Delete "$INSTDIR\${NAME}"
  GetTempFileName $0
  Delete $0
  Rename "$INSTDIR\${NAME}" $0
!macroend

Function Restart
  ClearErrors
  ${GetOptions} $CMDLINE /RESTART $0
  ${IfNot} ${Errors}
    Exec '"$INSTDIR\skerryw.exe"'
  ${EndIf}
FunctionEnd

Function .onInstFailed
  Call Restart
FunctionEnd

Section
  ; The installed version is not touched until all of the new one is on the disk.
  RMDir /r "$INSTDIR\old"
  SetOutPath "$INSTDIR\new"
  ClearErrors
  File bin/windows/skerry.exe bin/windows/skerryw.exe bin/LICENSES.txt
  File bin/windows/skerry-hook.exe bin/windows/skerry-mcp.exe bin/windows/skerry-deploy.exe
  WriteUninstaller "$INSTDIR\new\uninstall.exe"
  IfErrors 0 +2
    Abort
  SetOutPath $INSTDIR
  nsExec::Exec '"$INSTDIR\new\skerry.exe" quit'
  !insertmacro Swap skerry-deploy.exe
  !insertmacro Swap skerry-mcp.exe
  !insertmacro Swap skerry-hook.exe
  !insertmacro Swap skerry.exe
  !insertmacro Swap skerryw.exe
  !insertmacro Swap uninstall.exe
  !insertmacro Swap LICENSES.txt
  RMDir "$INSTDIR\new"

  nsExec::Exec '"$INSTDIR\skerry.exe" on-path add'
  CreateShortcut "$SMPROGRAMS\Skerry.lnk" "$INSTDIR\skerryw.exe"
  WriteRegStr HKCU "${ENTRY}" DisplayName Skerry
  WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${ENTRY}" DisplayIcon "$INSTDIR\skerryw.exe"
  WriteRegStr HKCU "${ENTRY}" InstallLocation $INSTDIR
  WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegDWORD HKCU "${ENTRY}" NoModify 1
  WriteRegDWORD HKCU "${ENTRY}" NoRepair 1
  Call Restart
SectionEnd

Section Uninstall
  nsExec::ExecToLog '"$INSTDIR\skerry.exe" uninstall --yes'
  nsExec::Exec '"$INSTDIR\skerry.exe" on-path remove'
  Delete "$SMPROGRAMS\Skerry.lnk"
  !insertmacro Remove skerry.exe
  !insertmacro Remove skerryw.exe
  !insertmacro Remove skerry-hook.exe
  !insertmacro Remove skerry-mcp.exe
  !insertmacro Remove skerry-deploy.exe
  Delete "$INSTDIR\LICENSES.txt"
  Delete "$INSTDIR\uninstall.exe"
  RMDir /r "$INSTDIR\old"
  RMDir /r "$INSTDIR\new"
  RMDir $INSTDIR
  DeleteRegKey HKCU "${ENTRY}"
SectionEnd
