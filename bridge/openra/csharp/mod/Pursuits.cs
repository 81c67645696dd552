using System.Collections.Generic;
using System.Linq;
using OpenRA;
using OpenRA.Mods.Common.Activities;
using OpenRA.Mods.Common.Traits;
using OpenRA.Traits;

namespace Stavka
{
	/// <summary>
	/// The engine lets a bot's units follow a target through fog, whether they were given it or picked it.
	/// Ours lose it, as a person's do: they go on with their attack-move, or else to where it was last seen.
	/// </summary>
	public sealed class Pursuits
	{
		/// <summary>The time that an order may take to have its effect.</summary>
		const int UnderWayTicks = 18;

		readonly IBot bot;
		readonly Dictionary<Actor, (Order Order, int Tick)> latest = new();
		readonly Dictionary<Actor, int> calledOff = new();
		readonly Dictionary<Actor, CPos> lastSeen = new();

		public Pursuits(IBot bot)
		{
			this.bot = bot;
			bot.Player.World.ActorRemoved += a =>
			{
				latest.Remove(a);
				calledOff.Remove(a);
				lastSeen.Remove(a);
			};
		}

		public void Note(Order order)
		{
			if (order.OrderString != "SetUnitStance")
				foreach (var actor in order.GroupedActors ?? new[] { order.Subject })
					latest[actor] = (order, actor.World.WorldTick);
		}

		public void EndBlindOnes()
		{
			var player = bot.Player;
			foreach (var pair in player.World.ActorsWithTrait<AttackBase>())
			{
				var hunter = pair.Actor;
				if (hunter.Owner != player || hunter.IsIdle || !hunter.IsInWorld)
					continue;

				var quarry = pair.Trait is AttackFollow turret ? turret.RequestedTarget.Actor : Internals.AttackTarget(hunter);
				if (quarry == null || quarry.IsDead || !quarry.IsInWorld)
					continue;

				// A building can be shot through the fog, as it was last seen, unless it has since cloaked.
				if (quarry.Info.HasTraitInfo<BuildingInfo>() && quarry.TraitsImplementing<Cloak>().All(c => c.IsVisible(quarry, player)))
					continue;

				if (quarry.CanBeViewedByPlayer(player))
					lastSeen[quarry] = quarry.Location;
				else if (hunter.Info.HasTraitInfo<IMoveInfo>() && hunter.World.WorldTick >= calledOff.GetValueOrDefault(hunter))
					CallOff(hunter, quarry);
			}
		}

		void CallOff(Actor hunter, Actor quarry)
		{
			var world = hunter.World;
			calledOff[hunter] = world.WorldTick + UnderWayTicks;

			// Only a stop makes a turret forget its target. It also cancels what the agent last ordered, which is given again.
			bot.QueueOrder(new Order("Stop", hunter, false));
			var (order, tick) = latest.GetValueOrDefault(hunter);
			var stands = order != null && (order.Target.Actor is not Actor aim || (!aim.IsDead && aim.CanBeViewedByPlayer(hunter.Owner)))
				&& (world.WorldTick - tick <= UnderWayTicks || hunter.CurrentActivity is AttackMoveActivity);
			if (stands)
				bot.QueueOrder(Order.FromGroupedOrder(order, hunter));
			else if (lastSeen.TryGetValue(quarry, out var cell))
				bot.QueueOrder(new Order("AttackMove", hunter, Target.FromCell(world, cell), false));
		}
	}
}
