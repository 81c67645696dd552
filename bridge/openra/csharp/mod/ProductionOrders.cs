using System;
using System.Linq;
using OpenRA;
using OpenRA.Mods.Common.Traits;
using OpenRA.Traits;

namespace Stavka
{
	/// <summary>The commands that work on production queues.</summary>
	public sealed class ProductionOrders
	{
		const int SearchRadius = 20, MostAtOnce = 999;

		readonly Player player;

		public ProductionOrders(Player player) { this.player = player; }

		public Order Produce(JsonObject data)
		{
			var item = data.Text("item");
			var queue = Queue(data);
			return queue.BuildableItems().Any(b => b.Name == item)
				? Order.StartProduction(queue.Actor, item, Count(data)) : throw new Refusal("that cannot be built now");
		}

		public Order Cancel(JsonObject data) => Order.CancelProduction(player.PlayerActor, Queued(data).Item, Count(data));

		public Order Pause(JsonObject data) => Order.PauseProduction(player.PlayerActor, Queued(data).Item, data.Flag("paused"));

		public Order Place(JsonObject data)
		{
			var world = player.World;
			var item = Queued(data);
			var type = world.Map.Rules.Actors[item.Item];
			if (!item.Done || type.TraitInfoOrDefault<BuildingInfo>() is not BuildingInfo building)
				throw new Refusal("that is not ready to place");

			var cells = data.Has("x") ? new[] { new CPos(data.Int("x"), data.Int("y")) } : world.Map.FindTilesInCircle(SearchCentre(data), SearchRadius);
			foreach (var cell in cells)
				if (world.Map.Contains(cell) && building.IsCloseEnoughToBase(world, player, type, cell) && world.CanPlaceBuilding(cell, type, building, null))
					return new Order("PlaceBuilding", player.PlayerActor, Target.FromCell(world, cell), false)
					{
						TargetString = item.Item,
						ExtraData = item.Queue.Actor.ActorID,
					};

			// The base protocol cancels an item for which its search finds no room.
			return data.Has("x") ? throw new Refusal("it does not fit there") : Order.CancelProduction(player.PlayerActor, item.Item, 1);
		}

		CPos SearchCentre(JsonObject data)
		{
			int x = data.Int("hint_x", 0), y = data.Int("hint_y", 0);
			if (x != 0 && y != 0)
				return new CPos(x, y);

			var own = player.World.ActorsHavingTrait<Building>().Where(a => a.Owner == player).Select(a => a.Location).DefaultIfEmpty().ToList();
			return new CPos(own.Sum(c => c.X) / own.Count, own.Sum(c => c.Y) / own.Count);
		}

		static int Count(JsonObject data) => Math.Clamp(data.Int("count", 1), 1, MostAtOnce);

		ProductionQueue Queue(JsonObject data)
		{
			var name = data.Text("queue");
			return player.PlayerActor.TraitsImplementing<ProductionQueue>().FirstOrDefault(q => q.Enabled && q.Info.Type == name)
				?? throw new Refusal("no such queue is working");
		}

		ProductionItem Queued(JsonObject data)
		{
			var item = data.Text("item");
			return Queue(data).AllQueued().FirstOrDefault(i => i.Item == item) ?? throw new Refusal("that is not in the queue");
		}
	}
}
