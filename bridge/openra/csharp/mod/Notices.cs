using System.Linq;
using OpenRA;
using OpenRA.Mods.Common.Traits;
using OpenRA.Traits;

namespace Stavka
{
	/// <summary>What a person's screen shows besides units and buildings. An empty list is left out.</summary>
	public static class Notices
	{
		public static void Write(JsonWriter json, Player player)
		{
			var world = player.World;
			var crates = world.ActorsHavingTrait<Crate>().Where(a => a.IsInWorld && a.CanBeViewedByPlayer(player)).ToList();
			if (crates.Count > 0)
				json.Each("crates", crates, a => json.Pair(null, a.Location.X, a.Location.Y));

			var timers = world.Players.Where(p => !p.NonCombatant && player.RelationshipWith(p) == PlayerRelationship.Enemy)
				.SelectMany(p => p.PlayerActor.Trait<SupportPowerManager>().Powers.Values, (owner, power) => (Owner: owner, Power: power))
				.Where(t => t.Power.Instances.Count > 0 && !t.Power.Disabled && t.Power.Info.DisplayTimerRelationships.HasRelationship(PlayerRelationship.Enemy))
				.ToList();
			if (timers.Count > 0)
				json.Each("timers", timers, t =>
					json.Object().Put("player", t.Owner.InternalName).Put("key", t.Power.Key).Put("remainingTicks", t.Power.RemainingTicks).EndObject());

			var dots = Internals.GpsDots(player).Where(d => player.RelationshipWith(d.Actor.Owner) == PlayerRelationship.Enemy).ToList();
			if (dots.Count > 0)
				json.Each("dots", dots, d => json.List().Put(null, d.Actor.Location.X).Put(null, d.Actor.Location.Y).Put(null, d.Symbol).EndList());
		}
	}
}
