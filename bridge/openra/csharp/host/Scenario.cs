using System.Collections.Generic;
using System.Linq;
using OpenRA;
using OpenRA.Mods.Common;
using OpenRA.Mods.Common.Traits;
using OpenRA.Primitives;

namespace Stavka.Host
{
	/// <summary>Sets a match up for a test: extra actors, money, and powers that need no charging.</summary>
	public sealed class Scenario
	{
		const int CollapseCells = 8;

		readonly Player[] players;
		readonly ILookup<int, JsonObject> arrivals, collapses;
		readonly int cash;
		readonly bool charged, untilWipedOut;
		readonly Dictionary<int, List<Actor>> placed = new();

		public Scenario(JsonObject scenario, Player[] players)
		{
			this.players = players;
			arrivals = (scenario.Has("actors") ? scenario.Objects("actors") : new JsonObject[0]).ToLookup(a => a.Int("tick", 0));
			collapses = (scenario.Has("collapses") ? scenario.Objects("collapses") : new JsonObject[0]).ToLookup(a => a.Int("tick"));
			cash = scenario.Int("cash", -1);
			charged = scenario.Flag("charged_powers");
			untilWipedOut = scenario.Flag("until_wiped_out");
		}

		public bool Over => untilWipedOut && placed.Values.Any(army => army.TrueForAll(a => a.Disposed));

		public void Tick(World world)
		{
			if (world.WorldTick == 0 && cash >= 0)
				foreach (var player in players)
					player.PlayerActor.Trait<PlayerResources>().Cash = cash;

			foreach (var actor in arrivals[world.WorldTick])
				Create(world, actor);

			foreach (var place in collapses[world.WorldTick])
				Collapse(world, new CPos(place.Int("x"), place.Int("y")));

			if (charged)
				foreach (var power in players.SelectMany(p => p.PlayerActor.Trait<SupportPowerManager>().Powers.Values))
					Internals.Charge(power);
		}

		static void Collapse(World world, CPos cell)
		{
			foreach (var span in world.ActorsHavingTrait<Bridge>().Where(a => (a.Location - cell).Length <= CollapseCells).ToList())
				span.Kill(span);
		}

		void Create(World world, JsonObject actor)
		{
			var type = world.Map.Rules.Actors[actor.Text("type")];
			var cell = new CPos(actor.Int("x"), actor.Int("y"));
			var seat = actor.Int("seat");
			var inits = new TypeDictionary
			{
				new OwnerInit(seat < 0 ? world.WorldActor.Owner : players[seat]),
				new LocationInit(cell),
				new HealthInit(actor.Int("health", 100)),
				new SkipMakeAnimsInit(),
			};

			if (type.TraitInfoOrDefault<AircraftInfo>() is AircraftInfo aircraft)
				inits.Add(new CenterPositionInit(world.Map.CenterOfCell(cell) + new WVec(0, 0, aircraft.CruiseAltitude.Length)));
			else if (type.HasTraitInfo<MobileInfo>())
				inits.Add(new SubCellInit(type.TraitInfo<MobileInfo>().LocomotorInfo.SharesCell ? world.ActorMap.FreeSubCell(cell) : OpenRA.Traits.SubCell.FullCell));

			placed.GetOrAdd(seat).Add(world.CreateActor(type.Name, inits));
		}
	}
}
