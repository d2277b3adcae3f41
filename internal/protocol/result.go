package protocol

import (
	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
)

// mcp-go scans a result again at each level of its envelope. In BenchmarkRead that is a sixth of a call's
// CPU time at 2 KB, and half at 20 KB. It would also pass broken UTF-8 on. So it is given an empty result.
// Its short answer is decoded, and encoded again with the real one by an encoder that checks every value.

type callResponse struct {
	JSONRPC string         `json:"jsonrpc"`
	ID      jsontext.Value `json:"id"`
	Result  *callResult    `json:"result"`
}

type callResult struct {
	Content    []textContent  `json:"content"`
	Structured jsontext.Value `json:"structuredContent"`
	// Others are what mcp-go adds for the revision, such as resultType.
	Others jsontext.Value `json:",embed"` //nolint:staticcheck // it knows only the option's older name, inline
}

type textContent struct {
	Type string `json:"type"`
	Text asText `json:"text"`
}

// asText is encoded as a string, without first being copied into one.
type asText []byte

func (t asText) AppendText(to []byte) ([]byte, error) { return append(to, t...), nil }

// A result may be as the store wrote it. Broken UTF-8 in it is replaced.
var lenient = jsonv2.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// withResult returns mcp-go's answer with the call's result in it, if it has one.
func (e *exchange) withResult(answer []byte) []byte {
	if e.result == nil {
		return answer
	}
	var response callResponse
	if jsonv2.Unmarshal(answer, &response, lenient) != nil || response.Result == nil {
		return answer
	}
	response.ID = jsontext.Value(e.ID)
	response.Result.Content = []textContent{{Type: "text", Text: asText(e.result)}}
	response.Result.Structured = jsontext.Value(jsonvalue.AsObject(e.result))
	whole, err := jsonv2.Marshal(&response, lenient)
	if err != nil {
		return (&Error{mcp.INTERNAL_ERROR, "the call succeeded, but its answer could not be encoded; do not repeat it"}).Reply(e.ID)
	}
	return whole
}
