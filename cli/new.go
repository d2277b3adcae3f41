package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/tooling/scaffold"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/sandbox"
)

// newFlags say what a new tool binds.
type newFlags struct {
	service, route, openAPI, from string
	rights                        []string
}

func (a *app) newCommand() *cobra.Command {
	var f newFlags
	cmd := &cobra.Command{
		Use:   "new NAME",
		Short: "Write a starting file for a tool, or copy a built-in one",
		Long: "Write NAME.yaml with the arguments of a service, and a test that passes.\n" +
			"With --from, copy a built-in tool, prompt or resource instead, or extend a built-in profile;\n" +
			"under its own name, the file replaces it.\n\n" +
			"With --route, also write the route's service under services/, from the store's OpenAPI document.\n" +
			"No file is overwritten.",
		Example: a.examples("new order_status --service orders.get", "new helpdesk --from support",
			`new get_invoice --route "GET /api/admin/x/invoices/{id}" --rights orders.read --store https://shop.example.com`),
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.writeNewTool(cmd.Context(), args[0], f) },
	}
	set := cmd.Flags()
	set.StringVar(&f.service, "service", "", "bind the service of this `name`; with --route, name the new service")
	set.StringVar(&f.from, "from", "", "copy the built-in file of this `name`")
	set.StringVar(&f.route, "route", "", "write a service for this `route` too, given as \"METHOD /path\"")
	set.StringSliceVar(&f.rights, "rights", nil, "the `rights` that the store asks for on the route")
	set.StringVar(&f.openAPI, "openapi", "", "read the OpenAPI document from this `file`")
	set.StringVar(&a.flags.StoreURL, "store", "", "read it from the store at this `URL` (default $"+envURL+")")
	set.BoolVar(&a.flags.sandbox, "sandbox", false, "read it from the built-in practice store")
	a.localeFlags(cmd)
	set.StringVar(&a.flags.tools, "tools", "", "the tool `folder` (default ./"+defaultToolsDir+")")
	cmd.MarkFlagsOneRequired("service", "route", "from")
	cmd.MarkFlagsMutuallyExclusive("from", "service")
	cmd.MarkFlagsMutuallyExclusive("from", "route")
	cmd.MarkFlagsMutuallyExclusive("from", "rights")
	cmd.MarkFlagsMutuallyExclusive("from", "openapi", "store", "sandbox")
	_ = cmd.RegisterFlagCompletionFunc("service", a.completeServices) // fails only for an unknown flag
	return cmd
}

func (a *app) writeNewTool(ctx context.Context, name string, f newFlags) error {
	if a.flags.tools == registry.Builtin {
		return misusef("the built-in tools cannot be added to; \"%s init\" writes them to a folder", a.Name)
	}
	source := a.toolSource(cmp.Or(a.flags.tools, defaultToolsDir))
	if f.from != "" {
		return a.copyBuiltin(name, f.from, source)
	}
	if err := scaffold.CheckName("tool", name, source); err != nil {
		return misuseError{err}
	}
	draft, err := a.draftTool(ctx, name, f, source)
	if err != nil {
		return err
	}
	files, warnings, err := draft.Files(ctx, name, source)
	if err != nil {
		return err
	}
	return a.writeNewFiles(source, warnings.String(), files...)
}

// writeNewFiles writes none of the files if one of them exists.
func (a *app) writeNewFiles(source registry.Options, warnings string, files ...scaffold.File) error {
	pathOf := func(file scaffold.File) string { return filepath.Join(source.Dir, filepath.FromSlash(file.Path)) }
	for _, file := range files {
		if _, err := os.Lstat(pathOf(file)); err == nil {
			return fmt.Errorf("%s exists, and is kept; choose another name", pathOf(file))
		}
	}
	_, noFolder := os.Stat(source.Dir)
	for _, file := range files {
		if err := createFile(pathOf(file), file.Text); err != nil {
			return err
		}
		a.printf("Wrote %s.\n", pathOf(file))
	}
	fileSchema, err := source.FileSchema()
	if err != nil {
		return err
	}
	if err := createFile(filepath.Join(source.Dir, registry.SchemaFile), fileSchema); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	a.printf("%s", warnings)
	if noFolder != nil {
		a.printf("A folder replaces the built-in tools; \"%s init --minimal %s\" adds them to it.\n", a.Name, source.Dir)
	}
	return nil
}

func (a *app) draftTool(ctx context.Context, name string, f newFlags, source registry.Options) (*scaffold.Draft, error) {
	if f.route == "" {
		if len(f.rights) > 0 || f.openAPI != "" || a.flags.StoreURL != "" || a.flags.sandbox {
			return nil, misusef("--rights, --openapi, --store and --sandbox go only with --route")
		}
		s, err := a.findService(f.service)
		if err != nil {
			return nil, err
		}
		return scaffold.FromService(s)
	}
	route, err := store.ParseNewRoute(f.route)
	if err != nil {
		return nil, misusef("--route: %w", err)
	}
	if len(f.rights) == 0 {
		return nil, misusef("--route needs --rights, since the OpenAPI document lists none; name those that the store asks for on this route")
	}
	service := cmp.Or(f.service, name)
	if err := scaffold.CheckService(service, route, source); err != nil {
		return nil, misuseError{err}
	}
	document, err := a.openAPIDocument(ctx, f.openAPI)
	if err != nil {
		return nil, err
	}
	return scaffold.FromRoute(document, service, route, f.rights)
}

func (a *app) openAPIDocument(ctx context.Context, file string) ([]byte, error) {
	if file != "" {
		return os.ReadFile(file)
	}
	if a.flags.sandbox {
		shop, err := sandbox.Open(sandbox.Config{Currency: a.flags.currency, TimeZone: a.flags.zone})
		if err != nil {
			return nil, err
		}
		document, err := scaffold.Fetch(ctx, store.Config{Handler: shop})
		return document, errors.Join(err, shop.Close())
	}
	url := cmp.Or(a.flags.StoreURL, a.Getenv(envURL))
	if url == "" {
		return nil, misusef("--route needs the OpenAPI document: pass --openapi FILE, --store URL or --sandbox")
	}
	url, err := store.CleanURL(url)
	if err != nil {
		return nil, misuseError{err}
	}
	return scaffold.Fetch(ctx, store.Config{URL: url, Transport: a.storeTransport()})
}
