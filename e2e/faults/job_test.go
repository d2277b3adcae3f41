//go:build unix

package faults

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

const (
	jobSize  = 64
	planTool = `name: restock_many
description: Add stock to many variants, in two steps.
rights: [inventory.write]
mutating: true
arguments:
  type: object
  required: [lines]
  properties:
    lines:
      type: array
      description: What to add.
      items: {type: object, required: [variant, units], properties: {variant: {type: integer}, units: {type: integer}}}
steps:
  - {name: first, service: inventory.update, for_each: "args.lines[:10]", input: {id: item.variant, adjust: item.units}}
  - {name: rest, service: inventory.update, for_each: "args.lines[10:]", input: {id: item.variant, adjust: item.units}}
`
	rowTool = `name: restock_one
description: Add stock to one variant.
service: inventory.update
rights: [inventory.write]
mutating: true
arguments:
  type: object
  required: [variant, units]
  properties:
    variant: {type: integer, description: Its id.}
    units: {type: integer, description: What to add.}
input: {id: args.variant, adjust: args.units}
`
	batchTool = `name: many
description: Call a tool for many rows.
service: self.batch
rights: []
mutating: true
arguments:
  type: object
  required: [tool, rows]
  properties:
    tool: {type: string, description: The tool.}
    rows: {type: array, description: Its arguments., items: {type: object, additionalProperties: true}}
`
	undoTool = `name: undo
description: Take a change back.
service: self.undo
rights: []
mutating: true
arguments:
  type: object
  required: [row]
  properties:
    row: {type: integer, description: The change.}
`
)

// A job is one plan, on variants of its own. No two lines of a test have the same
// units, so those name an effect, and their negative its undo.
type job struct {
	number int
	lines  []line
	// row is that of the plan's call, once it has finished.
	row string
}

type line struct {
	Variant int64 `json:"variant"`
	Units   int64 `json:"units"`
}

func unitsMarker(units int64) marker { return marker(fmt.Sprintf("%+d_units", units)) }

func (r *rig) newJobs(t *testing.T, n int) []*job {
	t.Helper()
	kit.WriteFile(t, filepath.Join(r.home.Tools, "restock_many.yaml"), planTool)
	kit.WriteFile(t, filepath.Join(r.home.Tools, "undo.yaml"), undoTool)
	kit.WriteFile(t, filepath.Join(r.home.Tools, "restock_one.yaml"), rowTool)
	kit.WriteFile(t, filepath.Join(r.home.Tools, "many.yaml"), batchTool)
	jobs := make([]*job, n)
	for number := range jobs {
		jobs[number] = &job{number: number}
		for i, variant := range r.newVariants(t, jobSize) {
			jobs[number].lines = append(jobs[number].lines, line{variant, int64(1 + number*jobSize + i)})
		}
	}
	return jobs
}

var products atomic.Int64

// newVariants returns those of a new product.
func (r *rig) newVariants(t *testing.T, n int) (ids []int64) {
	t.Helper()
	number := products.Add(1)
	var sizes, variants []string
	for i := range n {
		sizes = append(sizes, fmt.Sprintf(`"%d"`, i))
		variants = append(variants, fmt.Sprintf(`{"sku":"JOB-%d-%d","price_minor":100,"options":["%[2]d"]}`, number, i))
	}
	product := fmt.Sprintf(`{"title":"Job %d","options":[{"name":"Size","values":[%s]}],"variants":[%s]}`, number, strings.Join(sizes, ","), strings.Join(variants, ","))
	created := r.store.Admin.Do(t, http.MethodPost, "/api/admin/products", kit.JSON(product), "Content-Type: application/json")
	created.Want(t, http.StatusCreated)
	kit.Check(t, json.Unmarshal([]byte("["+strings.Join(created.Body.Get("data.variants").Column("id"), ",")+"]"), &ids))
	return ids
}

// isBatch holds for every third job, so that batches come with a key and without.
func (j *job) isBatch() bool { return j.number%3 == 1 }

func (j *job) tool() string {
	if j.isBatch() {
		return "many"
	}
	return "restock_many"
}

// hasKey leaves every other job without an idempotency key.
func (j *job) hasKey() bool { return j.number%2 == 0 }

func (j *job) arguments(t *testing.T) kit.JSON {
	t.Helper()
	arguments := map[string]any{"lines": j.lines}
	if j.isBatch() {
		arguments = map[string]any{"tool": "restock_one", "rows": j.lines}
	}
	if j.hasKey() {
		arguments["idempotency_key"] = fmt.Sprint("job-", j.number)
	}
	return kit.Encode(t, arguments)
}

// An effectRow is the row of one effect of a plan or an undo.
type effectRow struct {
	fate
	ParentID  int64 `json:"parent_id"`
	Arguments struct{ Input struct{ Adjust int64 } }
}

func (row effectRow) marker() marker { return unitsMarker(row.Arguments.Input.Adjust) }

// gatherJobs returns what the store and the trail know of each effect and each undo.
func (r *rig) gatherJobs(t *testing.T, jobs []*job) *evidence {
	t.Helper()
	e := &evidence{writes: map[marker]*history{}, rows: map[audit.Outcome]int{}, verify: r.audit(t, "verify")}
	for _, j := range jobs {
		for _, l := range j.lines {
			for _, movement := range r.adjustments(t, l.Variant) {
				var units int64
				kit.Check(t, json.Unmarshal([]byte(movement.Get("on_hand_delta")), &units))
				e.of(unitsMarker(units)).changes++
				e.changes++
			}
		}
	}
	export := r.audit(t, "export")
	export.Want(t, 0)
	for text := range strings.Lines(export.Stdout) {
		var row effectRow
		if kit.Check(t, json.Unmarshal([]byte(text), &row)); row.ParentID != 0 {
			e.addRow(row.marker(), row.fate)
		}
	}
	return e
}
