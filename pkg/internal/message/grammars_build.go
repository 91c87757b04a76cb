package message

// Diagnostics is the grammar of compilers and linters.
const Diagnostics = "diagnostics"

// buildGrammars are those of compilers, linters and verify steps.
func buildGrammars() []Grammar {
	return []Grammar{
		{Name: "Go modules", Doc: goModulesDoc, Parse: parseGoModules},
		{Name: Diagnostics, Doc: diagnosticsDoc, Parse: parseDiagnostics},
		{Name: "rustc", Doc: rustcDoc, Parse: parseRustc},
		{Name: "Gradle", Doc: gradleDoc, Parse: parseGradle},
		{Name: "diff", Doc: unifiedDiffDoc, Parse: parseUnifiedDiff},
		{Name: "git status", Doc: gitStatusDoc, Parse: parseGitStatus},
		{Name: "file list", Doc: fileListDoc, Parse: parseFileList},
	}
}
