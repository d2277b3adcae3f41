package cli

import (
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// addCompletions offers values for the flags and arguments of cmd and all
// below it. None of them contacts a store or opens a trail.
func (a *app) addCompletions(cmd *cobra.Command) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		complete := a.flagCompletion(cmd.Name(), flag.Name)
		if flag.Value.Type() == "stringSlice" {
			complete = afterCommas(complete)
		}
		// It fails only for a flag whose command has given it values already.
		_ = cmd.RegisterFlagCompletionFunc(flag.Name, complete)
	})
	if !cmd.HasSubCommands() && cmd.ValidArgsFunction == nil {
		cmd.ValidArgsFunction = byPosition(a.argumentCompletions(cmd.Name()))
	}
	for _, sub := range cmd.Commands() {
		a.addCompletions(sub)
	}
}

func (a *app) flagCompletion(command, flag string) cobra.CompletionFunc {
	switch flag {
	case "tools", "data":
		return folders
	case "openapi", "tls-cert", "tls-key":
		return cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
	case "disable", "tool", "allow-tool":
		return oneFrom(a.everyToolName)
	case "profile":
		return oneFrom(a.profileNames)
	case "from":
		if command == "new" {
			return oneFrom(func() []string { return slices.Collect(maps.Keys(registry.BuiltinPaths(a.builtinFiles()))) })
		}
	case "toolsets":
		return oneFrom(a.toolsetNames)
	case "rights", "dispatch-right", "audit-right":
		return oneFrom(store.Rights)
	case "outcome":
		return oneOf(audit.Outcomes...)
	case "kind":
		return oneOf(audit.KindWrite, audit.KindRead, "all")
	case "log-level":
		return oneOf("debug", "info", "warn", "error")
	case "log-format":
		return oneOf("text", "json")
	case "format":
		if command == "export" {
			return oneOf("jsonl", "csv")
		}
		return oneOf("text", "json", "github")
	}
	return cobra.NoFileCompletions
}

func (a *app) argumentCompletions(command string) []cobra.CompletionFunc {
	switch command {
	case "call":
		return []cobra.CompletionFunc{oneFrom(a.servedToolNames)}
	case "init", "validate", "test":
		return []cobra.CompletionFunc{folders}
	case "explain":
		return []cobra.CompletionFunc{oneFrom(a.profileNames)}
	case "diff":
		return []cobra.CompletionFunc{folders, folders}
	case "resolve":
		return []cobra.CompletionFunc{cobra.NoFileCompletions, oneOf(audit.OK, audit.Error)}
	}
	return nil
}

var folders = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)

func oneOf[T ~string](values ...T) cobra.CompletionFunc {
	return oneFrom(func() []T { return values })
}

// oneFrom asks for the values late, once the other flags have been read.
func oneFrom[T ~string](values func() []T) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) (matches []string, _ cobra.ShellCompDirective) {
		for _, value := range values() {
			if strings.HasPrefix(string(value), typed) {
				matches = append(matches, string(value))
			}
		}
		slices.Sort(matches)
		return slices.Compact(matches), cobra.ShellCompDirectiveNoFileComp
	}
}

// afterCommas completes the last item of a list.
func afterCommas(complete cobra.CompletionFunc) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		last := strings.LastIndex(typed, ",") + 1
		matches, directive := complete(cmd, args, typed[last:])
		for i := range matches {
			matches[i] = typed[:last] + matches[i]
		}
		return matches, directive
	}
}

func byPosition(completions []cobra.CompletionFunc) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(args) >= len(completions) {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return completions[len(args)](cmd, args, typed)
	}
}

// toolsToComplete is empty when the folder has errors: a prompt is no place for findings.
func (a *app) toolsToComplete() *registry.Set {
	if set, _ := a.toolSource(a.flags.tools).Load(nil); set != nil {
		return set
	}
	return &registry.Set{}
}

func (a *app) servedToolNames() (names []string) {
	for _, tool := range a.toolsToComplete().Served() {
		if !tool.Mutating || !a.flags.ReadOnly {
			names = append(names, tool.Name)
		}
	}
	return names
}

func (a *app) everyToolName() (names []string) {
	for _, tool := range a.toolsToComplete().All() {
		names = append(names, tool.Name)
	}
	return names
}

func (a *app) toolsetNames() []string {
	return append(a.toolsToComplete().Off(), registry.AllToolsets)
}

func (a *app) profileNames() (names []string) {
	for _, profile := range a.toolsToComplete().Profiles() {
		names = append(names, profile.Name)
	}
	return names
}
