package redact

import (
	"slices"
	"strings"
)

// call is what follows a command's name, as a shell or as a list prints it.
type call struct {
	args []argument
	// rest is the text after the last argument.
	rest string
}

type argument struct {
	text  string
	start int
	// attached is true for the x of -p'x'.
	attached bool
}

func (a argument) from(offset int) argument {
	return argument{text: a.text[offset:], start: a.start + offset}
}

// commands take a password in a way that only their name explains: to most
// others -p is a port. Flags such as --password need no entry.
var commands = map[string]func(call) argument{
	"login":   after("-p"), // oc, podman, docker, skopeo, helm registry, az and more
	"sshpass": func(c call) argument { return either(attachedTo("-p"), after("-p"))(c.before("ssh", "scp", "sftp")) },

	"ipmitool": either(attachedTo("-P"), after("-P")), "racadm": after("-p"), "smbclient": after("-U"),
	"mysql": attachedTo("-p"), "mysqladmin": attachedTo("-p"), "mysqldump": attachedTo("-p"), "mariadb": attachedTo("-p"),
	"cqlsh": after("-p"), "mosquitto_pub": after("-P"), "mosquitto_sub": after("-P"), "7z": attachedTo("-p"),
	"mongo": after("-p"), "mongosh": after("-p"), "redis-cli": after("-a"), "valkey-cli": after("-a"), "sqlcmd": after("-P"),
	"ldapsearch": after("-w"), "ldapadd": after("-w"), "ldapmodify": after("-w"), "ldapwhoami": after("-w"),
	"zip": after("-P"), "unzip": after("-P"), "ssh-keygen": after("-N"), "openssl": after("-k"), "useradd": after("-p"),

	"curl":     curlLogin,
	"htpasswd": htpasswd,
	"add_user": operand(1), "change_password": operand(1), // rabbitmqctl
	"mc":   minioSecretKey,
	"echo": piped, "printf": piped,
}

// commandSecrets finds the passwords among the arguments of commands.
func commandSecrets(s string) []span {
	var secrets []span
	for word := range runs(s, keyBytes) {
		if password, known := commands[s[word.start:word.end]]; known {
			secrets = appendArgument(secrets, password(parseCall(s, word.end)))
		}
	}
	return appendArgument(secrets, hereString(s))
}

// hereString finds the x of "podman login --password-stdin <<< x".
func hereString(s string) argument {
	_, rest, found := strings.Cut(s, "<<<")
	if !found || !readsPassword(s) {
		return argument{}
	}
	rest = strings.TrimLeft(rest, " ")
	text, start, _ := nextArgument(rest)
	return argument{text: text, start: len(s) - len(rest) + start}
}

func appendArgument(secrets []span, a argument) []span {
	if isPlaceholder(a.text) {
		return secrets
	}
	return append(secrets, span{a.start, a.start + len(a.text)})
}

// maxArguments keeps the scan linear.
const maxArguments = 32

// parseCall reads the arguments after the name that ends at s[at].
func parseCall(s string, at int) call {
	c := call{rest: s[at+quoteLength(s[at:]):]} // in a list, the name has quotes too
	for afterFlag := false; len(c.args) < maxArguments; {
		rest := strings.TrimLeft(c.rest, " \t,")
		attached := len(rest) == len(c.rest)
		text, start, end := nextArgument(rest)
		if end == 0 || attached && !afterFlag {
			break
		}
		c.args = append(c.args, argument{text, len(s) - len(rest) + start, attached})
		c.rest, afterFlag = rest[end:], start == 0 && text[0] == '-'
	}
	return c
}

// nextArgument returns the argument that starts s, where its text starts, and where it ends with its quotes.
func nextArgument(s string) (text string, start, end int) {
	if text, start, ok := stringLiteral(s); ok {
		end = start + len(text)
		return text, start, end + quoteLength(s[end:])
	}
	text = strings.TrimRight(firstWord(s, " \t\r\"'`\\|"), ";&])")
	return text, 0, len(text)
}

// before leaves out a command that this one runs.
func (c call) before(names ...string) call {
	if at := slices.IndexFunc(c.args, func(a argument) bool { return slices.Contains(names, a.text) }); at >= 0 {
		c.args = c.args[:at]
	}
	return c
}

func (c call) operands() []argument {
	return slices.DeleteFunc(slices.Clone(c.args), func(a argument) bool { return strings.HasPrefix(a.text, "-") })
}

// endsInFlag is true for a short flag itself, and for a bundle that ends in it, as "-xw" does in "-w".
func endsInFlag(argument, flag string) bool {
	const longestBundle = 6
	letters, isFlag := strings.CutPrefix(argument, "-")
	return isFlag && len(letters) <= longestBundle && all(letters, isLetter) && strings.HasSuffix(letters, flag[1:]) && argument != "-help"
}

// after finds the value in "-p x" and "-p=x".
func after(flag string) func(call) argument {
	return func(c call) argument {
		for i, a := range c.args {
			if endsInFlag(strings.TrimSuffix(a.text, "="), flag) && i+1 < len(c.args) && !strings.HasPrefix(c.args[i+1].text, "--") {
				return c.args[i+1]
			}
			if strings.HasPrefix(a.text, flag+"=") {
				return a.from(len(flag) + 1)
			}
		}
		return argument{}
	}
}

// attachedTo finds the value in "-px".
func attachedTo(flag string) func(call) argument {
	return func(c call) argument {
		for i, a := range c.args {
			if a.attached && i > 0 && c.args[i-1].text == flag {
				return a
			}
			if a.text != flag && strings.HasPrefix(a.text, flag) {
				return a.from(len(flag))
			}
		}
		return argument{}
	}
}

func either(first, second func(call) argument) func(call) argument {
	return func(c call) argument {
		if a := first(c); a.text != "" {
			return a
		}
		return second(c)
	}
}

// operand finds an argument by its place among those that are not flags.
func operand(index int) func(call) argument {
	return func(c call) argument {
		if operands := c.operands(); index < len(operands) {
			return operands[index]
		}
		return argument{}
	}
}

// curlLogin finds the "user:password" of -u or -U, which may end a bundle of flags and have its value attached.
func curlLogin(c call) argument {
	const switches = "46#fgGiIjJkLnNOqRsSv" // the short flags that take no value
	for i, a := range c.args {
		bundle, isFlag := strings.CutPrefix(a.text, "-")
		last := strings.TrimLeft(bundle, switches)
		if !isFlag || last == "" || last[0] != 'u' && last[0] != 'U' {
			continue
		}
		login := a.from(len(a.text) - len(last) + 1)
		if login.text == "" && i+1 < len(c.args) {
			login = c.args[i+1]
		}
		if strings.Contains(login.text, ":") && !isNotUserAndPassword(login.text, "") {
			return login
		}
	}
	return argument{}
}

// htpasswd reads "-b FILE USER PASSWORD". With -n there is no file, and -C takes a value.
func htpasswd(c call) argument {
	var letters string
	for _, a := range c.args {
		if strings.HasPrefix(a.text, "-") {
			letters += a.text
		}
	}
	if !strings.Contains(letters, "b") {
		return argument{}
	}
	return operand(2 - min(1, strings.Count(letters, "n")) + strings.Count(letters, "C"))(c)
}

// minioSecretKey reads "alias set NAME URL ACCESS_KEY SECRET_KEY".
func minioSecretKey(c call) argument {
	if operand(0)(c).text != "alias" {
		return argument{}
	}
	return operand(5)(c)
}

// piped finds what echo or printf pipes to a command that reads a password.
func piped(c call) argument {
	pipeline, isPipe := strings.CutPrefix(strings.TrimLeft(c.rest, " "), "|")
	if !isPipe || len(c.args) == 0 || !readsPassword(firstWord(pipeline, ";")) {
		return argument{}
	}
	return c.args[len(c.args)-1]
}

// passwordReaders are no regexp, which would take seconds over a line of many pipes.
var passwordReaders = []string{"--password-stdin", "--token-stdin", "--with-token", "chpasswd", "passwd --stdin", "sudo -S", "kinit"}

func readsPassword(s string) bool {
	return slices.ContainsFunc(passwordReaders, func(reader string) bool { return strings.Contains(s, reader) })
}
