package query

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strings"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/mask"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/query/bounded"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

const (
	// MaxTime bounds a statement.
	MaxTime = 10 * time.Second
	// MaxWait bounds the wait for a copy that is loading.
	MaxWait = 15 * time.Second
	// briefWait is for a pass that is only due, and so spares a small shop an old answer.
	briefWait = 2 * time.Second
)

// The codes of the errors that are made here.
const (
	CodeBadStatement = "bad_statement"
	CodeLoading      = "still_loading"
)

// A Request is a statement, and whom it is for.
type Request struct {
	SQL string
	// Parameters are JSON values. A list or an object is given to the statement as JSON.
	Parameters map[string]any
	Layout     *Layout
	// Store tells the stores of one trail apart, and Caller the callers of one store.
	Store, Caller string
	NewFollower   func() Follower
	// The answer is cut at MaxRows, or at MaxBytes of JSON.
	MaxRows, MaxBytes int
	// MarksPublic puts tags around text that the public wrote.
	MarksPublic bool
	// Progress hears how far a load is. It may be nil.
	Progress func(done, total int)
}

// An Answer is the rows of a statement.
type Answer struct {
	Columns []string `json:"columns"`
	Rows    [][]any  `json:"rows"`
	// More says that the rows were cut.
	More bool `json:"more"`
	// AsOf is when the copy was last known to agree with the store.
	AsOf string `json:"as_of"`
}

// Run answers a statement from a copy that it has brought up to date. An error for the agent is a *service.Error.
func (cs *Copies) Run(ctx context.Context, r Request) (*Answer, error) {
	asked := time.Now()
	k, err := cs.take(ctx, r)
	if err != nil {
		return nil, err
	}
	defer cs.release(k)
	var statement *Statement
	err = cs.withConn(ctx, k, r.Caller, func(ctx context.Context, conn *bounded.Conn) (err error) {
		statement, err = k.prepare(ctx, conn, r.SQL)
		return err
	})
	if err == nil {
		err = checkParameters(statement, r.Parameters)
	}
	if err == nil {
		err = k.await(ctx, statement.Sources, asked, r.Progress)
	}
	if err != nil {
		return nil, err
	}
	answer := &Answer{Columns: []string{}, Rows: [][]any{}, AsOf: k.asOf(statement.Sources).UTC().Format(time.RFC3339)}
	return answer, cs.withConn(ctx, k, r.Caller, func(ctx context.Context, conn *bounded.Conn) error {
		return k.collect(ctx, conn, statement, r, answer)
	})
}

func checkParameters(s *Statement, given map[string]any) error {
	if given == nil && s.Parameters != nil {
		return &service.Error{Code: CodeBadStatement, Message: fmt.Sprintf("write the value itself in place of :%s", s.Parameters[0])}
	}
	return nil
}

func (cs *Copies) withConn(ctx context.Context, k *kept, caller string, use func(context.Context, *bounded.Conn) error) error {
	giveBack, err := cs.turns.take(ctx, caller)
	if err != nil {
		return &service.Error{Code: "busy", Message: "too many statements are running; try again in a moment"}
	}
	defer giveBack()
	limited, cancel := context.WithTimeout(ctx, MaxTime)
	defer cancel()
	conn, err := bounded.Open(limited, k.uri("ro"), "")
	if err != nil {
		return err
	}
	err = errors.Join(use(limited, conn), conn.Close())
	if fault, isFault := errors.AsType[*bounded.Error](err); isFault {
		return &service.Error{Code: CodeBadStatement, Message: fault.Message}
	}
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return &service.Error{Code: CodeBadStatement, Message: fmt.Sprintf("the statement ran for more than the limit of %s; narrow it, and join on ids", MaxTime)}
	}
	return err
}

// await returns once the sources are whole, and have all that was changed before a moment.
func (c *shopCopy) await(ctx context.Context, sources []*Source, asked time.Time, progress func(done, total int)) error {
	giveUp, settle := time.After(MaxWait), time.After(briefWait)
	for {
		needed, due, err := c.catchUp(ctx, sources, asked)
		if err != nil {
			return err
		}
		if needed == nil {
			for _, p := range due {
				if !p.wait(ctx, settle, nil) {
					break
				}
			}
			return nil
		}
		for _, p := range needed {
			if !p.wait(ctx, giveUp, progress) {
				return loading(needed)
			} else if p.err != nil {
				return p.err
			}
		}
		// What changed during the load is in the feeds.
		asked = time.Now()
	}
}

// wait reports whether the pass has ended.
func (p *pass) wait(ctx context.Context, giveUp <-chan time.Time, progress func(done, total int)) bool {
	tick := time.NewTicker(250 * time.Millisecond)
	defer tick.Stop()
	for {
		select {
		case <-p.done:
			return true
		case <-tick.C:
			if progress != nil && p.total.Load() > 0 {
				progress(int(p.read.Load()), int(p.total.Load()))
			}
		case <-giveUp:
			return false
		case <-ctx.Done():
			return false
		}
	}
}

func loading(passes []*pass) error {
	var read, total int64
	for _, p := range passes {
		read, total = read+p.read.Load(), total+p.total.Load()
	}
	return &service.Error{Code: CodeLoading, Message: fmt.Sprintf(
		"the copy of the shop is still loading, and has %d of %d records; it carries on, so repeat this call in a moment", read, total)}
}

func (l *Layout) collect(ctx context.Context, conn *bounded.Conn, s *Statement, r Request, answer *Answer) error {
	isPublic := make([]bool, len(s.Outputs))
	for i, output := range s.Outputs {
		answer.Columns, isPublic[i] = append(answer.Columns, output.Name), r.MarksPublic && l.isPublic(s, output)
	}
	size := len(jsonvalue.MustEncode(answer))
	var fault error
	err := conn.Run(ctx, s.Statement, sqlValues(r.Parameters), func(values []driver.Value) bool {
		// Encoding a row of long texts would take many times their memory.
		if answer.More = size+textBytes(values) > r.MaxBytes; answer.More {
			return false
		}
		row := make([]any, len(values))
		for i := 0; i < len(values) && fault == nil; i++ {
			row[i], fault = jsonValue(values[i], isPublic[i])
		}
		size += len(jsonvalue.MustEncode(row)) + 1
		if answer.More = len(answer.Rows) == r.MaxRows || size > r.MaxBytes; !answer.More {
			answer.Rows = append(answer.Rows, row)
		}
		return !answer.More && fault == nil
	})
	if answer.More && len(answer.Rows) == 0 {
		fault = &bounded.Error{Message: fmt.Sprintf("the first row alone is larger than the limit of %d bytes; select less, or cut a text with substr", r.MaxBytes)}
	}
	if failure, isFault := errors.AsType[*bounded.Error](err); isFault && failure.CanQuote && r.MarksPublic && l.readsPublic(s) {
		err = &bounded.Error{Message: mask.Untrusted(failure.Message)}
	}
	return errors.Join(fault, err)
}

func textBytes(values []driver.Value) (size int) {
	for _, value := range values {
		text, _ := value.(string)
		size += len(text)
	}
	return size
}

func sqlValues(parameters map[string]any) map[string]driver.Value {
	values := map[string]driver.Value{}
	for name, value := range parameters {
		switch value := value.(type) {
		case nil, string, float64, bool:
			values[name] = value
		case int:
			values[name] = int64(value)
		default:
			values[name] = string(jsonvalue.MustEncode(value))
		}
	}
	return values
}

// onlyFigures matches a date or a number, which can give no instruction.
var onlyFigures = regexp.MustCompile(`^[\d\-+:. TZ]{0,32}$`)

func jsonValue(value driver.Value, isPublic bool) (any, error) {
	switch value := value.(type) {
	case int64:
		return int(value), nil
	case float64:
		if math.IsInf(value, 0) {
			return nil, &bounded.Error{Message: "a number of the answer is infinite"}
		}
		return value, nil
	case string:
		if value = strings.ToValidUTF8(value, "\uFFFD"); isPublic && !onlyFigures.MatchString(value) {
			return mask.Untrusted(value), nil
		}
		return value, nil
	case nil:
		return nil, nil
	}
	return nil, &bounded.Error{Message: "a value of the answer is neither text nor a number; put it in hex()"}
}
