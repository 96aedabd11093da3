package main

import (
	"encoding"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rfprint/rfprint/engine/model"
)

// valueFlag adds a flag whose default is what dst already holds.
func valueFlag[T any](cmd *cobra.Command, dst *T, name, usage string, parse func(string) (T, error)) {
	cmd.Flags().Func(name, usage, func(text string) (err error) {
		*dst, err = parse(text)
		return err
	})
}

func textFlag(cmd *cobra.Command, dst encoding.TextUnmarshaler, name, usage string) {
	cmd.Flags().Func(name, usage, func(text string) error { return dst.UnmarshalText([]byte(text)) })
}

func countFlag(cmd *cobra.Command, dst *int, name, usage string) {
	valueFlag(cmd, dst, name, usage, parseCount)
}

func parseCount(text string) (int, error) {
	n, err := strconv.ParseInt(text, 10, 32)
	if err != nil || n < 1 {
		return 0, errors.New("give a whole number, 1 or more")
	}
	return int(n), nil
}

// parseBytes reads a size such as 500k or 64M, in powers of 1024.
func parseBytes(text string) (int64, error) {
	number := strings.TrimRight(strings.ToUpper(text), "KMGIB")
	unit := strings.ToUpper(text)[len(number):]
	power := slices.Index([]string{"", "K", "M", "G"}, strings.TrimSuffix(strings.TrimSuffix(unit, "B"), "I"))
	n, err := parseCount(number)
	if err != nil || power < 0 || n<<(10*power) < 1024 {
		return 0, errors.New("give a size of 1k or more, such as 500k, 64M or 2G")
	}
	return int64(n) << (10 * power), nil
}

// setFlag adds a flag that lists members of a set, whose bits are in the order of the names.
func setFlag[Set ~uint8](cmd *cobra.Command, dst *Set, name, topic string, members ...string) {
	usage := fmt.Sprintf("%s: a `LIST` of %s (default all)", topic, strings.Join(members, ", "))
	valueFlag(cmd, dst, name, usage, func(text string) (set Set, err error) {
		for member := range strings.SplitSeq(text, ",") {
			i, err := indexOf(member, members)
			if err != nil {
				return 0, err
			}
			set |= 1 << i
		}
		return set, nil
	})
	complete(cmd, name, members...)
}

func indexOf(text string, names []string) (int, error) {
	i := slices.Index(names, strings.ToLower(strings.TrimSpace(text)))
	if i < 0 {
		return i, fmt.Errorf("give %s", oneOf(names))
	}
	return i, nil
}

func oneOf(names []string) string {
	return strings.Join(names[:len(names)-1], ", ") + " or " + names[len(names)-1]
}

// complete offers a flag's values to the shell.
func complete(cmd *cobra.Command, flag string, values ...string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
}

// completeDevices offers the devices of the model that is the first argument.
func completeDevices(cmd *cobra.Command, flag string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, func(_ *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
		if len(args) > 0 {
			if m, err := model.Load(args[0]); err == nil {
				names = m.Devices()
			}
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	}))
}

// require makes a flag compulsory, with a message that says what to give.
func require(cmd *cobra.Command, flag, example string) {
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		if cmd.Flag(flag).Value.String() == "" {
			return usageError(cmd, fmt.Errorf("%s needs %s", cmd.Name(), example))
		}
		return nil
	}
}
