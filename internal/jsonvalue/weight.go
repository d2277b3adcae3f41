package jsonvalue

import "bytes"

// costs are about the bytes that Decode spends for each of these marks. Even the smallest map has room for eight members.
var costs = [256]int64{'{': 288, '[': 64, ',': 40, ':': 24}

// Weight estimates the bytes of memory that Decode would take for data.
// At or under exactOver, it may give more than that, but is much quicker.
func Weight(data []byte, exactOver int64) int64 {
	weight := int64(len(data))
	for _, mark := range []byte("{[,:") {
		weight += costs[mark] * int64(bytes.Count(data, []byte{mark}))
	}
	if weight <= exactOver {
		return weight
	}
	weight = int64(len(data))
	for i, inText := 0, false; i < len(data); i++ {
		switch c := data[i]; {
		case c == '\\':
			i++
		case c == '"':
			inText = !inText
		case !inText:
			weight += costs[c]
		}
	}
	return weight
}
