package dispatcher

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"

	fastjson "github.com/segmentio/encoding/json"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/registry"
)

// maxResult keeps one answer from filling a model's context.
const maxResult = 100_000

func (c *call) shapeResult(context.Context) *ending {
	result, err := c.result()
	switch {
	case err != nil:
		return c.noResult(reasonResult, fmt.Sprintf("the tool's result could not be built: %v", err))
	case len(result) > maxResult:
		return c.noResult(reasonTooLarge, fmt.Sprintf("the result is %d KB, over the limit of 100 KB", len(result)/1000))
	}
	return &ending{Answer: Answer{JSON: result}, outcome: audit.OK}
}

// noResult never calls a write that happened a failure: the agent would repeat it.
func (c *call) noResult(reason, why string) *ending {
	if !c.tool.Mutating && reason == reasonTooLarge {
		return refuse(reason, "%s; ask for less, with a smaller limit, a shorter period or a narrower filter", why)
	}
	if !c.tool.Mutating {
		return refuse(reason, "%s", why)
	}
	return &ending{Answer{JSON: changeNotice(why), Message: why}, audit.OK, reason}
}

func changeNotice(but string) []byte {
	return jsonvalue.MustEncode(map[string]any{"changed": true, registry.NoticeField: "The change was made, so do not repeat it. But " + but + "."})
}

func (c *call) result() (result []byte, err error) {
	switch {
	case c.tool.Result != nil:
		result, err = c.evaluateResult()
	case c.reply.Data == nil:
		result = []byte("null")
	case c.tool.Request.OnStore() && !mayHaveSpacing(c.reply.Data):
		// Passed on undecoded, which keeps the order of fields. The client has validated it.
		result = c.reply.Data
	default:
		buf := bytes.NewBuffer(make([]byte, 0, len(c.reply.Data)))
		err = json.Compact(buf, c.reply.Data)
		result = buf.Bytes()
	}
	if err != nil || c.tool.Output == nil {
		return result, err
	}
	structured, err := jsonvalue.Decode(Structured(result))
	if err != nil {
		return nil, err
	}
	if err := c.tool.Output.Validate(structured); err != nil {
		return nil, fmt.Errorf("it does not fit the tool's output schema: %w", err)
	}
	return result, nil
}

// mayHaveSpacing is true of anything that a JSON writer has indented or padded.
func mayHaveSpacing(data []byte) bool {
	return bytes.IndexByte(data, '\n') >= 0 || bytes.IndexByte(data, '\r') >= 0 || bytes.Contains(data, []byte(`: `)) || bytes.Contains(data, []byte(`, "`))
}

func (c *call) evaluateResult() (result []byte, err error) {
	if c.scope["data"], err = jsonvalue.Decode(c.reply.Data); err != nil {
		return nil, err
	}
	if c.scope["meta"], err = jsonvalue.Decode(c.reply.Meta); err != nil {
		return nil, err
	}
	value, _, err := c.tool.Result.Run(c.scope)
	if err != nil {
		return nil, err
	}
	// This encoder is about four times as quick on maps as the standard one.
	return fastjson.Append(make([]byte, 0, min(len(c.reply.Data), maxResult)), value, fastjson.SortMapKeys)
}

// Structured returns a result as an object, wrapping any other value.
func Structured(result json.RawMessage) json.RawMessage {
	if bytes.HasPrefix(result, []byte("{")) {
		return result
	}
	return fmt.Appendf(nil, `{"result":%s}`, result)
}
