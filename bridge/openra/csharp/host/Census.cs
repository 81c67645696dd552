using System.Linq;
using OpenRA;
using OpenRA.Mods.Common.Traits;

namespace Stavka.Host
{
	/// <summary>What a player truly had at one tick. It goes into the match's outcome, and no agent is told it.</summary>
	public sealed class Census
	{
		readonly int tick, money, earned, kills, losses;
		readonly (string Type, int Count)[] actors;

		public Census(Player player)
		{
			var resources = player.PlayerActor.Trait<PlayerResources>();
			var statistics = player.PlayerActor.Trait<PlayerStatistics>();
			tick = player.World.WorldTick;
			(money, earned) = (resources.Cash + resources.Resources, resources.Earned);
			(kills, losses) = (statistics.KillsCost, statistics.DeathsCost);
			actors = player.World.Actors.Where(a => a.Owner == player && !a.IsDead && a.OccupiesSpace != null)
				.GroupBy(a => a.Info.Name).Select(group => (group.Key, group.Count())).ToArray();
		}

		public void Write(JsonWriter json)
		{
			json.Object().Put("tick", tick).Put("money", money).Put("earned", earned).Put("kills_value", kills).Put("losses_value", losses);
			json.Object("actors");
			foreach (var (type, count) in actors)
				json.Put(type, count);
			json.EndObject().EndObject();
		}
	}
}
