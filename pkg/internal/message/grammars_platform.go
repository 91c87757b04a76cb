package message

// platformGrammars are those of the programs that build, install and run a cluster.
func platformGrammars() []Grammar {
	return []Grammar{
		{Name: "ansible", Doc: ansibleDoc, Parse: parseAnsible},
		{Name: "terraform", Doc: terraformDoc, Parse: parseTerraform},
		{Name: "pending-pod", Doc: pendingPodDoc, Parse: parsePendingPod},
		{Name: "conditions", Doc: conditionsDoc, Parse: parseConditions},
		{Name: "command", Doc: commandDoc, Parse: parseCommand},
		{Name: "kubectl", Doc: kubectlDoc, Parse: parseKubectl},
		{Name: "logfmt", Doc: logfmtDoc, Parse: parseLogfmt},
		{Name: "git", Doc: gitDoc, Parse: parseGit},
		{Name: "curl", Doc: curlDoc, Parse: parseCurl},
	}
}
