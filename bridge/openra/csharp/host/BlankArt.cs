using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using OpenRA;
using OpenRA.FileSystem;
using OpenRA.Graphics;
using OpenRA.Primitives;

namespace Stavka.Host
{
	/// <summary>Stands in for any art file that no other package holds.</summary>
	public sealed class BlankFiles : IReadOnlyPackage
	{
		public sealed class Blank : MemoryStream
		{
			public Blank()
				: base(new byte[1 << 14]) { }
		}

		static readonly HashSet<string> Endings = new() { ".shp", ".tem", ".sno", ".des", ".int", ".pal", ".lut" };

		public string Name => "blank art";
		public IEnumerable<string> Contents => Array.Empty<string>();
		public bool Contains(string filename) => Endings.Contains(Path.GetExtension(filename).ToLowerInvariant());
		public Stream GetStream(string filename) => new Blank();
		public IReadOnlyPackage OpenPackage(string filename, FileSystem context) => null;
		public void Dispose() { }
	}

	/// <summary>Reads a blank file as more one-pixel frames than any tile, cursor or animation asks for.</summary>
	public sealed class BlankLoader : ISpriteLoader, ISpriteFrame
	{
		const int Frames = 1024;

		public SpriteFrameType Type => SpriteFrameType.Indexed8;
		public Size Size => new(1, 1);
		public Size FrameSize => Size;
		public float2 Offset => float2.Zero;
		public byte[] Data { get; } = new byte[1];
		public bool DisableExportPadding => false;

		public bool TryParseSprite(Stream s, string filename, out ISpriteFrame[] frames, out TypeDictionary metadata)
		{
			metadata = null;
			frames = s is BlankFiles.Blank ? Enumerable.Repeat<ISpriteFrame>(this, Frames).ToArray() : null;
			return frames != null;
		}
	}

	/// <summary>Animations with the timing that the sequence files state, and no pictures.</summary>
	public sealed partial class BlankSequenceLoader : ISpriteSequenceLoader
	{
		public int BgraSheetSize => 16;
		public int IndexedSheetSize => 16;

		public IReadOnlyDictionary<string, ISpriteSequence> ParseSequences(ModData modData, string tileSet, SpriteCache cache, MiniYamlNode node)
		{
			var defaults = node.Value.NodeWithKeyOrDefault("Defaults");
			return node.Value.Nodes.Where(n => n != defaults).ToDictionary(n => n.Key, n => (ISpriteSequence)new BlankSequence(n, defaults));
		}
	}

	sealed class BlankSequence : ISpriteSequence
	{
		/// <summary>Frames of an animation that would take its length from the art.</summary>
		const int UnknownLength = 13;

		/// <summary>The same for a building at work. The GPS satellite leaves at frame 19 of its doors, or never.</summary>
		const int UnknownActiveLength = 20;

		static readonly Sprite Pixel = new(new Sheet(SheetType.Indexed, new Size(16, 16)), new Rectangle(0, 0, 1, 1), TextureChannel.Red);

		public BlankSequence(MiniYamlNode node, MiniYamlNode defaults)
		{
			string Field(string key) => (node.Value.NodeWithKeyOrDefault(key) ?? defaults?.Value.NodeWithKeyOrDefault(key))?.Value.Value;
			int Number(string key, int fallback) => Field(key) is string text ? FieldLoader.GetValue<int>(key, text) : fallback;

			Name = node.Key;
			Length = Field("Length") != "*" ? Number("Length", 1) : Field("Frames")?.Split(',').Length ?? (Name == "active" ? UnknownActiveLength : UnknownLength);
			Facings = Number("InterpolatedFacings", Math.Abs(Number("Facings", 1)));
			Tick = Number("Tick", 40);
		}

		public string Name { get; }
		public int Length { get; }
		public int Facings { get; }
		public int Tick { get; }
		public int ZOffset => 0;
		public int ShadowZOffset => 0;
		public Rectangle Bounds => new(0, 0, 1, 1);
		public bool IgnoreWorldTint => false;
		public float Scale => 1;
		public void ResolveSprites(SpriteCache cache) { }
		public Sprite GetSprite(int frame) => Pixel;
		public Sprite GetSprite(int frame, WAngle facing) => Pixel;
		public (Sprite Sprite, WAngle Rotation) GetSpriteWithRotation(int frame, WAngle facing) => (Pixel, WAngle.Zero);
		public Sprite GetShadow(int frame, WAngle facing) => null;
		public float GetAlpha(int frame) => 1;
	}
}
