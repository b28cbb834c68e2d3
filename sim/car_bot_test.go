package sim

import "testing"

func TestADefendingBotCoversTheInsideOnceALap(t *testing.T) {
	// It returns how far the bot moves towards the inside of the next corner, with a quicker car behind.
	chase := func(defends bool, gap float64) (car, float64) {
		r := carsUnderWay(t, 1, Setup{Assist: true, Field: 2, Bots: Ace})
		bot := r.placeCar(1, 40+gap, 0, 20, 0)
		r.placeCar(0, 40, 0, 24, 0)
		bot.bot.rejoin(0)
		bot.bot.defends, bot.bot.goAt, bot.bot.hold = defends, 0, 0
		r.run(3*second/2, flatOut)
		inside := r.cars().lanes[racingLane][bot.Station].inside
		return bot, bot.Offset.Float() * float64(inside)
	}
	_, usual := chase(false, 20)
	defender, covering := chase(true, 20)
	_, alone := chase(true, 60)
	below(t, "the move inside", usual+1, covering)
	equal(t, "may move again on this lap", defender.bot.defends, false)
	below(t, "the move with nobody near", alone, usual+0.5)
}
