package memory

// Standing by: concurrency restriction for claims that belong to no stream (Dice,
// "Malthusian locks", 2017).
//
// If thousands of goroutines took one slice strictly in order, each launch would
// put one to sleep and wake another, whose memory has long left the cache. So of
// those that conflict only the first keeps its place in the queue. The others
// wait in a second queue, and a goroutine that is still running may pass them
// until the first of them has woken. None starves, since both queues are fair.

// Acquire is Wait for a claim that may be passed by later ones, since its caller
// has yet to return. seen is the table that it was queued with. If that has been
// replaced meanwhile, Acquire releases the claim and reports false.
func (c *Claim) Acquire(seen *Table) bool { return c.Granted() || c.standBy(seen) }

func (c *Claim) standBy(seen *Table) bool {
	c.sortRows()
	place, queued := borrowClaim(), true
	defer place.giveBack()
	place.parts, place.exclusive = append(place.parts, c.parts...), c.exclusive

	claims.Lock()
	if claims.standby.add(place); !place.Granted() && !c.Granted() {
		claims.remove(c) // its space still counts it, so Close waits for it
		claims.Unlock()
		place.Wait()
		claims.Lock()
		if queued = c.space.current() == seen; queued {
			claims.add(c)
		}
	}
	if !c.Granted() {
		claims.Unlock()
		c.Wait()
		claims.Lock()
	}
	claims.standby.remove(place)
	claims.Unlock()

	if !queued {
		c.Release()
	}
	return queued
}
