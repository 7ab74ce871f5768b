package app_test

import (
	"testing"
	"time"
)

func TestRetryingFromOnePageSendsNothingThatHasBeenSentSince(t *testing.T) {
	s, hooks := start(t, allowLoopback), newReceiver(t)
	hooks.status.Store(500)
	c, admin := s.create(hookedTo(hooks, "")), s.console()
	s.close(c, "").is(200)
	delivery := s.awaitAttempts(c, 1)
	form := admin.get("/deliveries").page().Press("Retry all failed and retrying")
	admin.follow(admin.post("/deliveries/retry", form)).says("1 delivery is queued again.")
	s.awaitAttempts(c, 2)
	admin.follow(admin.post("/deliveries/retry", form)).says("Nothing more was queued.")

	s.clock.Advance(time.Millisecond)
	form = admin.get("/deliveries").page().Press("Retry all failed and retrying") // it has the time, as each row's form does
	hooks.status.Store(204)
	s.clock.Advance(time.Hour)
	s.awaitAttempts(c, 3)
	admin.follow(admin.post("/deliveries/"+delivery.ID+"/retry", form)).says("not queued once more")
	equal(t, len(hooks.got()), 3)
}
