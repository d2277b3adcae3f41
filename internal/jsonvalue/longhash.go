package jsonvalue

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
)

// HashWithList is Hash(first, list) for a list of n items that are too large to have all at once.
func HashWithList(first any, n int, item func(i int) any) string {
	sum := sha256.New()
	sum.Write(append(bytes.TrimSuffix(MustEncode([]any{first}), []byte("]")), ",["...))
	for i := range n {
		if i > 0 {
			sum.Write([]byte(","))
		}
		sum.Write(MustEncode(item(i)))
	}
	sum.Write([]byte("]]"))
	return hex.EncodeToString(sum.Sum(nil)[:16])
}
