package message

import "slices"

// Grammars lists the grammars in the order in which they are tried. It is a
// function because a grammar hands its payload to Parse, which a variable could not allow.
func Grammars() []Grammar {
	return slices.Concat(testGrammars(), buildGrammars(), platformGrammars(), []Grammar{
		{Name: "plain", Doc: plainDoc, Parse: parsePlain},
	})
}
