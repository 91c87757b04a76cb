package message

// platformGrammars are those of the programs that build, install and run a cluster.
func platformGrammars() []Grammar {
	return []Grammar{}
}
