package conformance

import (
	"encoding/json"
	"flag"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

var realTime = flag.Bool("real-time", false, "keep the suite's own time limits, which need an idle machine")

func TestTheOfficialSuite(t *testing.T) {
	needNode(t, suiteScript)
	scenarios := listScenarios(t)
	for name := range scenarios {
		if !slices.Contains(applicable, name) && !excused(name) {
			t.Errorf("the scenario %s is neither run nor listed as not applying", name)
		}
	}
	for _, name := range applicable {
		if !slices.ContainsFunc(revisions, func(r string) bool { return slices.Contains(scenarios[name], r) }) {
			t.Errorf("the suite has no scenario %s for these revisions", name)
		}
	}
	for _, revision := range revisions {
		t.Run(revision, func(t *testing.T) {
			t.Parallel()
			endpoint := serveFixtures(t)
			for _, name := range applicable {
				if slices.Contains(scenarios[name], revision) {
					t.Run(name, func(t *testing.T) { judge(t, revision, name, runScenario(t, endpoint, revision, name)) })
				}
			}
		})
	}
}

var scenarioLine = regexp.MustCompile(`(?m)^\s+- (\S+)(?: \[(.*)\])?`)

// listScenarios returns the revisions of each server scenario.
func listScenarios(t *testing.T) map[string][]string {
	t.Helper()
	out, err := node(t, suiteScript, "list", "--server").CombinedOutput()
	if err != nil {
		t.Fatalf("list the scenarios, which needs Node 22: %v\n%s", err, out)
	}
	scenarios := map[string][]string{}
	for _, line := range scenarioLine.FindAllStringSubmatch(string(out), -1) {
		scenarios[line[1]] = strings.Split(line[2], ",")
	}
	return scenarios
}

func excused(scenario string) bool {
	for _, patterns := range inapplicable {
		for _, pattern := range patterns {
			if ok, _ := path.Match(pattern, scenario); ok {
				return true
			}
		}
	}
	return false
}

type check struct{ ID, Status, ErrorMessage string }

func runScenario(t *testing.T, endpoint, revision, scenario string) (checks []check) {
	t.Helper()
	dir := t.TempDir()
	args := []string{suiteScript, "server", "--url", endpoint, "--spec-version", revision, "--scenario", scenario, "--output-dir", dir}
	if !*realTime {
		args = append([]string{"--import=./patient.mjs"}, args...)
	}
	// A failed check also fails the command, so the report decides.
	out, err := node(t, args...).CombinedOutput()
	reports, _ := filepath.Glob(filepath.Join(dir, "*", "checks.json"))
	if len(reports) != 1 {
		t.Fatalf("the suite wrote no report: %v\n%s", err, out)
	}
	report, err := os.ReadFile(reports[0])
	kit.Check(t, err)
	kit.Check(t, json.Unmarshal(report, &checks))
	if len(checks) == 0 {
		t.Fatalf("the suite checked nothing:\n%s", out)
	}
	return checks
}

func judge(t *testing.T, revision, scenario string, checks []check) {
	t.Helper()
	tally, fellShort := map[string]int{}, map[string]bool{}
	for _, c := range checks {
		tally[c.Status]++
		if c.Status == "SUCCESS" || c.Status == "INFO" {
			continue
		}
		report := t.Logf
		if c.Status != "SKIPPED" {
			fellShort[c.ID] = true
			if !slices.Contains(knownShortfalls, shortfall{revision, scenario, c.ID}) {
				report = t.Errorf
			}
		}
		report("%s %s %s", c.Status, c.ID, c.ErrorMessage)
	}
	for _, known := range knownShortfalls {
		if known.revision == revision && known.scenario == scenario && !fellShort[known.check] {
			t.Errorf("%s no longer falls short: remove it from knownShortfalls and docs/operating.md", known.check)
		}
	}
	t.Logf("%d passed, %d failed, %d warned, %d skipped", tally["SUCCESS"], tally["FAILURE"], tally["WARNING"], tally["SKIPPED"])
}
