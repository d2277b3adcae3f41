package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/query"
)

// An asker is a server with agent keys whose profile conceals nothing, so that its copy is the largest.
type asker struct {
	process
	keys []string
	// temp is its temporary directory.
	temp string
}

func (r *rig) asker(ctx context.Context, store string, keys int) asker {
	a, flags := asker{temp: r.newDir()}, []string{"--store", store, "--tools", "builtin", "--data", r.newDir()}
	for i := range keys {
		create := append([]string{"keys", "create", "--name", fmt.Sprint("asker", i), "--profile", "manager"}, flags...)
		a.keys = append(a.keys, must(output(ctx, r.current.binary, create...)))
	}
	serve := r.current.serve(ctx, flags)
	serve.Env = append(serve.Environ(), "GOCOMMERCE_ADMIN_TOKEN="+token, "TMPDIR="+a.temp)
	a.process = r.start(serve)
	return a
}

// ask returns the rows as JSON. It repeats the call while the copy is loading, as an agent is told to.
func (a asker) ask(ctx context.Context, key int, statement string) (string, error) {
	arguments, err := json.Marshal(map[string]string{"sql": statement})
	if err != nil {
		return "", err
	}
	for {
		var reply bytes.Buffer
		if err := send(ctx, http.MethodPost, target{url: a.url, credential: a.keys[key]}, toolCall("query", string(arguments)), &reply); err != nil {
			return "", err
		}
		var got struct {
			Result struct {
				StructuredContent struct{ Rows json.RawMessage }
			}
		}
		if json.Unmarshal(reply.Bytes(), &got) == nil && got.Result.StructuredContent.Rows != nil {
			return string(got.Result.StructuredContent.Rows), nil
		}
		if !strings.Contains(reply.String(), query.CodeLoading) {
			return "", fmt.Errorf("%s: %.500s", statement, &reply)
		}
	}
}

func (a asker) copyFile() string {
	files := must(filepath.Glob(filepath.Join(a.temp, "*", "*.db")))
	if len(files) != 1 {
		check(fmt.Errorf("the server has %d copies, not one", len(files)))
	}
	return files[0]
}

// diskMegabytes counts the copy's log too.
func (a asker) diskMegabytes() (total float64) {
	for _, file := range must(filepath.Glob(a.copyFile() + "*")) {
		total += float64(must(os.Stat(file)).Size()) / 1e6
	}
	return total
}
