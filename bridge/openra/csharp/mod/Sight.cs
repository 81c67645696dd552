using System;
using System.Collections.Generic;
using System.Linq;
using OpenRA;
using OpenRA.Mods.Common;
using OpenRA.Mods.Common.Traits;
using OpenRA.Mods.Common.Traits.Render;
using OpenRA.Traits;

namespace Stavka
{
	/// <summary>What a person in this player's seat can see. Everything reported or ordered passes through here.</summary>
	public sealed class Sight
	{
		readonly Player player;
		readonly Map map;
		readonly IResourceLayer resources;
		readonly IReadOnlyDictionary<string, int> prices;
		readonly byte[] visible;
		readonly HashSet<CPos> unreportedOre = new();
		readonly Dictionary<CPos, int> knownOre = new();
		readonly HashSet<CPos> unreportedGround = new();
		readonly CellLayer<char> knownGround;

		public Sight(Player player)
		{
			this.player = player;
			map = player.World.Map;
			knownGround = new CellLayer<char>(map);
			resources = player.World.WorldActor.Trait<IResourceLayer>();
			prices = player.PlayerActor.Info.TraitInfo<PlayerResourcesInfo>().ResourceValues;
			visible = Bitmap(c => player.Shroud.IsVisible(c));
			foreach (var cell in map.AllCells.Where(c => OreAt(c) > 0))
				knownOre[cell] = OreAt(cell);

			player.Shroud.OnShroudChanged += p => Set(visible, p.U, p.V, player.Shroud.IsVisible(p));
			resources.CellChanged += (cell, _) => unreportedOre.Add(cell);
			foreach (var cell in map.AllCells)
				knownGround[cell] = Letter(map.Rules.TerrainInfo.GetTerrainIndex(map.Tiles[cell]));

			// A bridge changes the one in 2025, and the other in 2026.
			map.CustomTerrain.CellEntryChanged += NoteGround;
			map.Tiles.CellEntryChanged += NoteGround;
		}

		void NoteGround(CPos cell)
		{
			if (GroundAt(cell) != knownGround[cell])
				unreportedGround.Add(cell);
		}

		/// <summary>The building that this one is made to look like, to an enemy, if it is a fake.</summary>
		public static ActorInfo Imitated(ActorInfo type, Ruleset rules)
		{
			var image = type.TraitInfoOrDefault<RenderSpritesInfo>()?.Image?.ToLowerInvariant();
			var masked = type.HasTraitInfo<BuildingInfo>() && image != null && image != type.Name
				&& type.TraitInfos<TooltipInfo>().Any(t => t.GenericVisibility.HasRelationship(PlayerRelationship.Enemy));
			return masked && rules.Actors.TryGetValue(image, out var real) && real.HasTraitInfo<BuildableInfo>() && real.HasTraitInfo<ValuedInfo>() ? real : null;
		}

		/// <summary>The letter for a cell as at the start, or as last seen.</summary>
		public char KnownGround(CPos cell) => knownGround[cell];

		/// <summary>Changes to the ground in the cells that are in sight now.</summary>
		public List<(CPos Cell, char Letter)> TakeGroundChanges()
		{
			var seen = unreportedGround.Where(c => Get(visible, c.X, c.Y)).ToList();
			unreportedGround.ExceptWith(seen);
			var changes = seen.Where(c => GroundAt(c) != KnownGround(c)).Select(c => (Cell: c, Letter: GroundAt(c))).ToList();
			foreach (var (cell, letter) in changes)
				knownGround[cell] = letter;
			return changes;
		}

		/// <summary>Ore is reported apart from the ground that it lies on.</summary>
		char GroundAt(CPos cell)
		{
			var custom = map.CustomTerrain[cell];
			var plain = custom == byte.MaxValue || map.Rules.TerrainInfo.TerrainTypes[custom].Type is "Ore" or "Gems";
			return Letter(plain ? map.Rules.TerrainInfo.GetTerrainIndex(map.Tiles[cell]) : custom);
		}

		char Letter(byte terrain) => map.Rules.TerrainInfo.TerrainTypes[terrain].Type switch
		{
			"Clear" or "Road" => '.',
			"Rough" or "Bridge" or "Ore" or "Gems" => ':',
			"Beach" => 'b',
			"Water" => '~',
			_ => '#',
		};

		/// <summary>Credits of ore in each cell: as at the start, or as last seen.</summary>
		public IEnumerable<KeyValuePair<CPos, int>> KnownOre => knownOre.Where(o => o.Value > 0);
		public string VisibleCells => Convert.ToBase64String(visible);

		/// <summary>The engine applies the lobby's Explored Map a tick after a first hello.</summary>
		public string ExploredCells => Convert.ToBase64String(Bitmap(c => player.Shroud.ExploreMapEnabled ? map.Contains(c) : player.Shroud.IsExplored(c)));

		public bool Sees(Actor actor)
		{
			if (actor == null || actor.IsDead || !actor.IsInWorld || actor.OccupiesSpace == null)
				return false;

			return actor.Owner.IsAlliedWith(player)
				|| (actor.CanBeViewedByPlayer(player) && actor.EffectiveOwner?.Disguised != true && CanHide(actor.Info));
		}

		/// <summary>What fog never hides is a marker, such as a spy plane's camera, and is not drawn.</summary>
		static bool CanHide(ActorInfo type) => type.HasTraitInfo<HiddenUnderShroudInfo>() || type.HasTraitInfo<FrozenUnderFogInfo>();

		/// <summary>A building as it was last seen under fog, whether or not it still stands.</summary>
		public FrozenActor Remembered(uint id) =>
			player.FrozenActorLayer.FromID(id) is FrozenActor frozen && frozen.IsValid && frozen.Visible && !frozen.Shrouded && !frozen.Hidden
				? frozen : null;

		/// <summary>Changes to ore in the cells that are in sight now. The others wait until they are.</summary>
		public List<KeyValuePair<CPos, int>> TakeOreChanges()
		{
			var seen = unreportedOre.Where(c => Get(visible, c.X, c.Y)).Select(c => KeyValuePair.Create(c, OreAt(c))).ToList();
			foreach (var (cell, credits) in seen)
			{
				unreportedOre.Remove(cell);
				knownOre[cell] = credits;
			}

			return seen;
		}

		int OreAt(CPos cell)
		{
			var contents = resources.GetResource(cell);
			return contents.Type == null ? 0 : contents.Density * prices.GetValueOrDefault(contents.Type);
		}

		byte[] Bitmap(Func<CPos, bool> isSet)
		{
			var bits = new byte[(map.Width() * map.Height() + 7) / 8];
			foreach (var cell in map.AllCells)
				Set(bits, cell.X, cell.Y, isSet(cell));
			return bits;
		}

		bool Get(byte[] bits, int x, int y)
		{
			var i = y * map.Width() + x;
			return (bits[i >> 3] & (0x80 >> (i & 7))) != 0;
		}

		void Set(byte[] bits, int x, int y, bool value)
		{
			var i = y * map.Width() + x;
			var mask = 0x80 >> (i & 7);
			bits[i >> 3] = (byte)(value ? bits[i >> 3] | mask : bits[i >> 3] & ~mask);
		}
	}
}
