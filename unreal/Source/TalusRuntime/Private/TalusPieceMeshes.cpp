#include "TalusPieceMeshes.h"

#include "Engine/CollisionProfile.h"
#include "GameFramework/Actor.h"
#include "Materials/MaterialInterface.h"
#include "ProceduralMeshComponent.h"
#include "TalusDestructibleAsset.h"

namespace
{
/** The triangles of one material, in the body's frame. */
struct FTalusSection
{
	TArray<FVector> Positions;
	TArray<int32> Indices;
	TArray<FVector> Normals;
	TArray<FVector2D> Uvs;
	TArray<FLinearColor> Colors;
	TArray<FProcMeshTangent> Tangents;

	void AddTriangle(
		const TalusChunkState& Chunk, const TalusMeshVertex& A, const TalusMeshVertex& B, const TalusMeshVertex& C)
	{
		const FVector Scale = Talus::from_direction<FVector>(Chunk.scale);
		// Unreal winds its front faces the other way, and so does a mirror.
		const bool bMirrored = Scale.X * Scale.Y * Scale.Z < 0.0;
		const int32 First = Positions.Num();
		for (const TalusMeshVertex* Vertex : {&A, bMirrored ? &B : &C, bMirrored ? &C : &B})
		{
			Indices.Add(Positions.Num());
			Positions.Add(
				Talus::from_vector<FVector>(Chunk.offset) + Scale * Talus::from_vector<FVector>(Vertex->position));
			Normals.Add((Talus::from_direction<FVector>(Vertex->normal) / Scale).GetSafeNormal());
			Uvs.Add(FVector2D(Vertex->u, Vertex->v));
			Colors.Add(FLinearColor(Vertex->color.x, Vertex->color.y, Vertex->color.z, Vertex->alpha));
		}
		AddTangents(First);
	}

	/** Along rising U, for normal maps. */
	void AddTangents(int32 First)
	{
		const FVector Edge1 = Positions[First + 1] - Positions[First];
		const FVector Edge2 = Positions[First + 2] - Positions[First];
		const FVector2D Step1 = Uvs[First + 1] - Uvs[First];
		const FVector2D Step2 = Uvs[First + 2] - Uvs[First];
		const double Sign = Step1.X * Step2.Y - Step2.X * Step1.Y < 0.0 ? -1.0 : 1.0;
		const FVector AlongU = (Edge1 * Step2.Y - Edge2 * Step1.Y) * Sign;
		const FVector AlongV = (Edge2 * Step1.X - Edge1 * Step2.X) * Sign;
		for (int32 Index = First; Index < First + 3; ++Index)
		{
			const FVector Tangent = FVector::VectorPlaneProject(AlongU, Normals[Index]).GetSafeNormal();
			Tangents.Add(FProcMeshTangent(Tangent, Normals[Index].Cross(Tangent).Dot(AlongV) < 0.0));
		}
	}
};
}

FTalusPieceMeshes::FTalusPieceMeshes(
	AActor& InActor, const talus::Destructible& InDestructible, UTalusDestructibleAsset& InAsset)
	: Actor(InActor), Destructible(InDestructible), Asset(&InAsset)
{
	for (const talus::SurfaceInfo& Surface : *InAsset.GetNativeAsset().get_surfaces())
	{
		IsInterior.Add(Surface.interior != 0);
	}
}

void FTalusPieceMeshes::ReceiveChunk(const TalusChunkState& Chunk)
{
	if (uint64 OldBody = 0; BodiesByChunk.RemoveAndCopyValue(Chunk.chunk, OldBody))
	{
		PiecesByBody[OldBody].Chunks.Remove(Chunk.chunk);
		ChangedBodies.Add(OldBody);
	}
	if (!Chunk.visible || Chunk.body.bits == 0)
	{
		return;
	}
	FPiece& Piece = PiecesByBody.FindOrAdd(Chunk.body.bits);
	if (!Piece.Mesh.IsValid())
	{
		auto* Mesh = NewObject<UProceduralMeshComponent>(&Actor);
		Mesh->SetCollisionProfileName(UCollisionProfile::NoCollision_ProfileName);
		Mesh->RegisterComponent();
		Piece.Mesh = Mesh;
	}
	// An anchored piece is never in the feed of moved bodies.
	Piece.Mesh->SetWorldTransform(Talus::FromPose(talus::Body(Destructible.world(), Chunk.body).get_state()->pose));
	Piece.Chunks.Add(Chunk.chunk, Chunk);
	BodiesByChunk.Add(Chunk.chunk, Chunk.body.bits);
	ChangedBodies.Add(Chunk.body.bits);
}

void FTalusPieceMeshes::ReceivePose(const TalusMovedBody& Moved)
{
	if (const FPiece* Piece = PiecesByBody.Find(Moved.body.bits); Piece && Piece->Mesh.IsValid())
	{
		Piece->Mesh->SetWorldTransform(Talus::FromPose(Moved.pose));
	}
}

void FTalusPieceMeshes::Redraw()
{
	for (const uint64 Body : ChangedBodies)
	{
		const FPiece& Piece = PiecesByBody[Body];
		if (Piece.Mesh.IsValid() && Piece.Chunks.IsEmpty())
		{
			Piece.Mesh->DestroyComponent();
		}
		else if (Piece.Mesh.IsValid())
		{
			Build(Piece);
		}
		if (Piece.Chunks.IsEmpty())
		{
			PiecesByBody.Remove(Body);
		}
	}
	ChangedBodies.Reset();
}

void FTalusPieceMeshes::Build(const FPiece& Piece) const
{
	TMap<int32, FTalusSection> Sections;
	for (const auto& Pair : Piece.Chunks)
	{
		const auto Found = Destructible.get_mesh(Pair.Key);
		Talus::Succeeded(Found, &Actor);
		const auto& Vertices = std::get<0>(*Found);
		for (const talus::MeshTriangle& Triangle : std::get<1>(*Found))
		{
			FTalusSection& Section = Sections.FindOrAdd(static_cast<int32>(Triangle.surface));
			Section.AddTriangle(Pair.Value, Vertices[Triangle.a], Vertices[Triangle.b], Vertices[Triangle.c]);
		}
	}
	Piece.Mesh->ClearAllMeshSections();
	int32 Index = 0;
	for (const auto& Pair : Sections)
	{
		const FTalusSection& Section = Pair.Value;
		Piece.Mesh->CreateMeshSection_LinearColor(Index, Section.Positions, Section.Indices, Section.Normals,
			Section.Uvs, Section.Colors, Section.Tangents, false);
		Piece.Mesh->SetMaterial(Index++, MaterialOf(Pair.Key));
	}
}

UMaterialInterface* FTalusPieceMeshes::MaterialOf(int32 Surface) const
{
	if (!Asset.IsValid())
	{
		return nullptr;
	}
	const bool bInterior = !IsInterior.IsValidIndex(Surface) || IsInterior[Surface];
	if (bInterior && Asset->InteriorMaterial)
	{
		return Asset->InteriorMaterial;
	}
	const int32 Slot = bInterior ? 0 : Surface;
	return Asset->Materials.IsValidIndex(Slot) ? Asset->Materials[Slot].Get() : nullptr;
}

void FTalusPieceMeshes::Clear()
{
	for (auto& Pair : PiecesByBody)
	{
		Pair.Value.Chunks.Reset();
		ChangedBodies.Add(Pair.Key);
	}
	BodiesByChunk.Reset();
	Redraw();
}
