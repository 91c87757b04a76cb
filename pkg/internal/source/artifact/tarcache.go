package artifact

import (
	"cmp"
	"container/heap"
	"io"
	"strings"
)

const (
	cacheBytes      = 12 << 20
	cacheEntryBytes = 2 << 20
	// cacheEntryOverhead makes empty files count towards the limit too.
	cacheEntryOverhead = 256
)

// memberCache keeps the shallowest members of an archive, and of those the
// smallest. A run's metadata and step logs lie near its top, and the thousands
// of gathered files that are hardly ever read lie deep.
type memberCache struct {
	// entries is a heap with the first to be dropped on top.
	entries []cacheEntry
	bytes   int64
}

type cacheEntry struct {
	depth, position int
	cost            int64
	stored          []byte
}

func (e cacheEntry) worseThan(other cacheEntry) bool {
	return cmp.Or(cmp.Compare(e.depth, other.depth), cmp.Compare(e.cost, other.cost)) > 0
}

// offer caches the member if it fits, evicting worse entries to make room.
func (c *memberCache) offer(m member, stored io.Reader) error {
	if m.size > cacheEntryBytes {
		return nil
	}
	entry := cacheEntry{depth: strings.Count(m.path, "/"), position: m.position, cost: m.size + cacheEntryOverhead}
	for c.bytes+entry.cost > cacheBytes {
		if !c.entries[0].worseThan(entry) {
			return nil
		}
		heap.Pop(c)
	}
	entry.stored = make([]byte, m.size)
	if _, err := io.ReadFull(stored, entry.stored); err != nil {
		return err
	}
	heap.Push(c, entry)
	return nil
}

func (c *memberCache) byPosition() map[int][]byte {
	kept := make(map[int][]byte, len(c.entries))
	for _, entry := range c.entries {
		kept[entry.position] = entry.stored
	}
	return kept
}

func (c *memberCache) Len() int           { return len(c.entries) }
func (c *memberCache) Less(i, j int) bool { return c.entries[i].worseThan(c.entries[j]) }
func (c *memberCache) Swap(i, j int)      { c.entries[i], c.entries[j] = c.entries[j], c.entries[i] }

func (c *memberCache) Push(value any) {
	entry := value.(cacheEntry)
	c.entries = append(c.entries, entry)
	c.bytes += entry.cost
}

func (c *memberCache) Pop() any {
	last := len(c.entries) - 1
	c.bytes -= c.entries[last].cost
	c.entries[last] = cacheEntry{}
	c.entries = c.entries[:last]
	return nil
}
