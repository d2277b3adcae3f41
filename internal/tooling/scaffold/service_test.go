package scaffold_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/tooling/scaffold"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// written returns a draft's tool file.
func written(t *testing.T, draft *scaffold.Draft, services ...service.Service) string {
	t.Helper()
	files := filesOf(t, draft, services...)
	return string(files[len(files)-1].Text)
}

// filesOf returns a draft's files, which must load without a warning.
func filesOf(t *testing.T, draft *scaffold.Draft, services ...service.Service) []scaffold.File {
	t.Helper()
	files, warnings, err := draft.Files(t.Context(), "sample", registry.Options{Services: services})
	kit.Check(t, err)
	kit.Equal(t, "warnings", warnings.String(), "")
	return files
}

func contractOf(t *testing.T, s service.Service) *registry.Contract {
	t.Helper()
	contract, err := registry.NewContract(s)
	kit.Check(t, err)
	return contract
}

func TestEveryServiceGivesACleanFile(t *testing.T) {
	t.Parallel()
	services, _ := registry.Options{}.Contracts()
	for _, s := range services {
		t.Run(s.Name, func(t *testing.T) {
			draft, err := scaffold.FromService(s)
			kit.Check(t, err)
			text := written(t, draft)
			kit.Contains(t, text, "service: "+s.Name)
			// A service that has refusals of its own may refuse the made-up sample.
			if hasRoute := s.Route.Path != ""; s.Effect == nil || (len(s.Effect.Refusals) == 0 && s.Effect.First == nil) {
				kit.Equal(t, "tests the request", strings.Contains(text, "request.path == "), hasRoute)
			}
			kit.Contains(t, text, "\ntests:\n")
			_, required, _ := strings.Cut(text, "\n  required: [")
			required, _, _ = strings.Cut(required, "]")
			for _, field := range s.Everything {
				kit.Equal(t, field+" is required", slices.Contains(strings.Split(required, ", "), field), true)
			}
		})
	}
}

func TestAGoServiceGivesACleanFileAndIsNotCalled(t *testing.T) {
	t.Parallel()
	type award struct {
		Email  string            `json:"email" jsonschema:"Whose points: one address."`
		Points int32             `json:"points"`
		Note   *string           `json:"note"`
		Tags   []string          `json:"tags,omitempty"`
		Labels map[string]string `json:"labels,omitempty"`
		Extra  []any             `json:"extra,omitempty"`
		Until  time.Time         `json:"until,omitzero"`
		DryRun bool              `json:"dry_run,omitempty"`
	}
	typed := service.Func(service.Service{Name: "loyalty.award", Rights: []string{"loyalty.write"}, Mutating: true},
		func(context.Context, award) (int, error) {
			t.Error("the service was called")
			return 0, nil
		})
	draft, err := scaffold.FromService(contractOf(t, typed))
	kit.Check(t, err)
	kit.Contains(t, written(t, draft, typed), "dry_run: args.request_dry_run", "note: {type: string}", "maximum: 2147483647", "Whose points: one address.")

	untyped := service.Service{Name: "loyalty.any", Call: typed.Call}
	draft, err = scaffold.FromService(contractOf(t, untyped))
	kit.Check(t, err)
	kit.Contains(t, written(t, draft, untyped), "rights: []", "does not list its fields")
}
