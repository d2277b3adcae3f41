package dispatcher

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/mask"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// addNotices adds to the result's own notice. It leaves a result alone if its shape is promised, or is no object.
func (end *outcome) addNotices(tool *registry.Tool, notices []string) {
	if len(notices) == 0 || tool.Output != nil {
		return
	}
	decoded, _ := jsonvalue.Decode(end.result)
	result, isObject := decoded.(map[string]any)
	own, isText := result[registry.NoticeField].(string)
	if isObject && (isText || result[registry.NoticeField] == nil) {
		result[registry.NoticeField] = strings.TrimSpace(own + " " + strings.Join(notices, " "))
		end.result = jsonvalue.AppendValue(nil, result)
	}
}

// maxResult keeps one answer from filling a model's context.
const maxResult, minResult = 100_000, 2000

// shapeResult never calls a write that happened a failure: the agent would repeat it.
func (c call) shapeResult(p *plan.Plan, reply service.Reply) outcome {
	result, err := buildResult(p, reply)
	return c.resultOutcome(p, result, err)
}

func (c call) resultOutcome(p *plan.Plan, result []byte, err error) outcome {
	if err == nil {
		err = checkOutput(p.Tool, result)
	}
	var fault *policy.Refusal
	switch {
	case err != nil:
		fault = policy.Refusef(policy.ResultFailed, "the tool's result could not be built: %v%s", err, concealedFields(p.Profile.Mask))
	case len(result) > c.maxResult:
		fault = policy.Refusef(policy.ResultTooLarge, "the result is %d KB, over the limit of %d KB", len(result)/1000, c.maxResult/1000)
	default:
		return outcome{result: result, state: audit.OK}
	}
	if p.Tool.Mutating {
		return outcome{result: changeNotice(fault.Message), state: audit.OK, reason: string(fault.Reason), detail: fault.Message}
	}
	if fault.Reason == policy.ResultTooLarge {
		fault.Message += "; ask for less, with a smaller limit, a shorter period or a narrower filter"
	}
	return failure(fault)
}

// concealedFields names a likely cause: a result sees only the masked copy.
func concealedFields(m *mask.Mask) string {
	if m == nil {
		return ""
	}
	return "; it may need something that your profile conceals (" + strings.Join(slices.Concat(m.Hidden, m.Masked), ", ") + ")"
}

func changeNotice(but string) []byte {
	return jsonvalue.MustEncode(map[string]any{"changed": true, registry.NoticeField: "The change was made, so do not repeat it. But " + but + "."})
}

func buildResult(p *plan.Plan, reply service.Reply) (result []byte, err error) {
	switch {
	case p.Tool.Result != nil || p.Profile.Mask != nil:
		result, err = evaluateResult(p, reply)
	case reply.Data == nil:
		result = []byte("null")
	case p.Tool.Request.OnStore() && !mayHaveSpacing(reply.Data) && !bytes.Contains(reply.Data, []byte(`\u`)):
		// Passed on undecoded, which keeps the order of fields. The client has validated it.
		result = reply.Data
	default:
		result, err = jsonvalue.Plain(reply.Data)
	}
	return result, err
}

func checkOutput(tool *registry.Tool, result []byte) error {
	if tool.Output == nil {
		return nil
	}
	structured, err := jsonvalue.Decode(jsonvalue.AsObject(result))
	if err != nil {
		return err
	}
	if err := tool.Output.Validate(structured); err != nil {
		return fmt.Errorf("it does not fit the tool's output schema: %w", err)
	}
	return nil
}

// planResult is that of a plan whose every change has been made.
func (c call) planResult(p *plan.Plan, row int64, made plan.Replies) outcome {
	var result any = map[string]any{"row": int(row), "changes": len(made)}
	if p.Tool.Result != nil {
		scope := p.ShownScope()
		scope["plan"], scope["steps"] = result, p.StepReplies(made, true)
		var err error
		if result, _, err = p.Tool.Result.Run(scope); err != nil {
			return c.resultOutcome(p, nil, err)
		}
	}
	return c.resultOutcome(p, jsonvalue.AppendValue(nil, result), nil)
}

// mayHaveSpacing is true of anything that a JSON writer has indented or padded.
func mayHaveSpacing(data []byte) bool {
	if bytes.IndexByte(data, '\n') >= 0 || bytes.IndexByte(data, '\r') >= 0 {
		return true
	}
	// Spaces are far rarer than colons and commas, so the search goes by them.
	for {
		before, after, found := bytes.Cut(data, []byte(" "))
		if !found {
			return false
		}
		if bytes.HasSuffix(before, []byte(":")) || (bytes.HasSuffix(before, []byte(",")) && bytes.HasPrefix(after, []byte(`"`))) {
			return true
		}
		data = after
	}
}

// evaluateResult sees only masked copies, so no expression can give a concealed value away.
func evaluateResult(p *plan.Plan, reply service.Reply) ([]byte, error) {
	data, dataErr := jsonvalue.Decode(reply.Data)
	meta, metaErr := jsonvalue.Decode(reply.Meta)
	if err := errors.Join(dataErr, metaErr); err != nil {
		return nil, err
	}
	known, mask := p.Tool.Request.Service, p.Profile.Mask
	result := mask.Overwrite(data, known.DataType)
	if p.Tool.Result != nil {
		scope := p.ShownScope()
		scope["data"], scope["meta"] = result, mask.Overwrite(meta, known.MetaType)
		var err error
		if result, _, err = p.Tool.Result.Run(scope); err != nil {
			return nil, err
		}
	}
	return jsonvalue.AppendValue(make([]byte, 0, min(len(reply.Data)*9/8, 4096)), result), nil
}
