using System.Collections.Generic;
using System.Linq;
using OpenRA;
using OpenRA.Traits;

namespace Stavka
{
	/// <summary>The options that a map's lobby offers, and how they were set.</summary>
	public static class Lobby
	{
		/// <summary>Of two with one id, the game's server keeps the later.</summary>
		public static IEnumerable<LobbyOption> Offered(MapPreview map, Ruleset rules) =>
			new[] { SystemActors.Player, SystemActors.World }.SelectMany(a => rules.Actors[a].TraitInfos<ILobbyOptions>())
				.SelectMany(o => o.LobbyOptions(map)).GroupBy(o => o.Id).Select(g => g.Last());

		public static void Write(JsonWriter json, World world) =>
			json.Each("lobby", Offered(Game.ModData.MapCache[world.Map.Uid], world.Map.Rules), option => json.Object().Put("id", option.Id)
				.Put("value", world.LobbyInfo.GlobalSettings.OptionOrDefault(option.Id, option.DefaultValue) ?? "")
				.Put("default", option.DefaultValue ?? "").EndObject());
	}
}
