using System.Collections.Generic;
using System.IO;
using System.Linq;
using OpenRA;
using OpenRA.Mods.Common;
using OpenRA.Mods.Common.Traits;
using OpenRA.Traits;

namespace Stavka
{
	/// <summary>The first message: who plays, the rules, and the map as its lobby preview shows it.</summary>
	public static class Hello
	{
		const int Zones = 32;

		public static JsonWriter Write(Player player, Sight sight)
		{
			var world = player.World;
			var json = JsonWriter.Message("hello")
				.Put("player", player.InternalName).Put("faction", player.Faction.InternalName).Put("protocol", StavkaBridge.Protocol);

			if (MapFault.InRules(world.Map) is string cause)
				json.Put("rulesError", cause);

			if (StavkaBridge.Difficulty(player.BotType) is string level)
				json.Put("difficulty", level);

			var others = world.Players.Where(p => p != player && p.Playable && !p.NonCombatant).ToLookup(player.IsAlliedWith);
			json.Each("opponents", others[false], p =>
			{
				json.Object().Put("player", p.InternalName).Put("faction", "").Put("handicap", p.Handicap);
				json.Put(p.IsBot ? "bot" : "name", p.IsBot ? p.BotType : p.PlayerName);
				if (p.DisplaySpawnPoint != 0 && StavkaBridge.Seats.GetValueOrDefault(p.ClientIndex)?.DrawnSpawn != true)
					json.Pair("spawn", p.HomeLocation.X, p.HomeLocation.Y);
				json.EndObject();
			});
			json.Each("allies", others[true], p => json.Object().Put("player", p.InternalName).Put("faction", p.Faction.InternalName)
				.Put("handicap", p.Handicap).EndObject());
			json.Put("handicap", player.Handicap)
				.Put("granted", player.PlayerActor.TraitsImplementing<ITechTreePrerequisite>().SelectMany(t => t.ProvidesPrerequisites).Distinct());
			Lobby.Write(json, world);
			WriteZones(json, world.Map);
			WriteMap(json, player, sight);
			json.Each("catalogue", Catalogue.Types(world.Map.Rules), type => Catalogue.Write(json, type, world.Map.Rules));
			return json.EndMessage();
		}

		/// <summary>The base protocol's coarse terrain.</summary>
		static void WriteZones(JsonWriter json, Map map)
		{
			int width = (map.Width() + Zones - 1) / Zones, height = (map.Height() + Zones - 1) / Zones;
			var zones = map.AllCells.Where(map.Contains).ToLookup(c => c.Y / height * Zones + c.X / width, c => map.GetTerrainInfo(c).Type);
			json.Object("terrain").Put("cols", Zones).Put("rows", Zones).Put("cellW", width).Put("cellH", height);
			json.Each("grid", Enumerable.Range(0, Zones * Zones), i =>
			{
				var types = zones[i].ToList();
				bool Half(params string[] names) => types.Count > 0 && 2 * types.Count(names.Contains) >= types.Count;
				json.Put(null, types.Contains("Bridge") ? 3 : Half("Water") ? 1 : Half("Rock", "Tree", "Wall") ? 2 : 0);
			});
			json.EndObject();
		}

		static void WriteMap(JsonWriter json, Player player, Sight sight)
		{
			var map = player.World.Map;
			var placed = map.ActorDefinitions.Select(Versions.PlacedActor)
				.Where(a => a.Contains<LocationInit>())
				.Select(a => (Info: map.Rules.Actors[a.Type.ToLowerInvariant()], Cell: a.GetValue<LocationInit, CPos>())).ToList();
			var obstacles = new HashSet<CPos>(placed.Where(a => !a.Info.HasTraitInfo<BridgeInfo>())
				.SelectMany(a => a.Info.TraitInfoOrDefault<BuildingInfo>()?.OccupiedTiles(a.Cell) ?? Enumerable.Empty<CPos>()));

			// A generated map has no file.
			json.Object("map").Put("name", Path.GetFileNameWithoutExtension(map.Package.Name) ?? map.Title).Put("width", map.Width()).Put("height", map.Height());
			json.List("bounds").Put(null, map.Bounds.Left).Put(null, map.Bounds.Top).Put(null, map.Bounds.Right).Put(null, map.Bounds.Bottom).EndList();
			json.Each("cells", Enumerable.Range(0, map.Height()), y =>
				json.Put(null, new string(Enumerable.Range(0, map.Width()).Select(x => new CPos(x, y))
					.Select(cell => !map.Contains(cell) || obstacles.Contains(cell) ? '#' : sight.KnownGround(cell)).ToArray())));
			json.Each("ore", sight.KnownOre, o => WriteOre(json, o));
			var seeders = placed.Select(a => a.Info).Distinct().Where(type => Internals.TraitNames(type).Contains("SeedsResource")).ToList();
			json.Each("mines", placed.Where(a => seeders.Contains(a.Info)), a => json.Pair(null, a.Cell.X, a.Cell.Y));
			json.Each("spawns", placed.Where(a => a.Info.Name == "mpspawn"), a => json.Pair(null, a.Cell.X, a.Cell.Y));
			json.Each("sites", placed.Where(a => a.Info.HasTraitInfo<CapturableInfo>() && a.Info.HasTraitInfo<BuildingInfo>()),
				a => json.Object().Put("type", a.Info.Name).Put("x", a.Cell.X).Put("y", a.Cell.Y).EndObject());
			json.Pair("home", player.HomeLocation.X, player.HomeLocation.Y).Put("explored", sight.ExploredCells).EndObject();
		}

		public static void WriteOre(JsonWriter json, KeyValuePair<CPos, int> ore) =>
			json.List().Put(null, ore.Key.X).Put(null, ore.Key.Y).Put(null, ore.Value).EndList();
	}
}
